package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Input;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.support.name.MarkedName;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Converts {@code get_table} and {@code get_table_objects_by_name}, which Hive 4 dropped, to their {@code _req} forms,
 * which every version has. So no plugin needs to know the legacy methods. Their arguments are the request's first two
 * fields, their result is the response's first field, and their exceptions have the same ids.
 */
public final class LegacyMethodAdapter {
    private static final Map<Operation, Operation> REQUEST_FORMS = Map.of(
            Operations.named("get_table"), Operations.named("get_table_req"),
            Operations.named("get_table_objects_by_name"), Operations.named("get_table_objects_by_name_req"));

    private LegacyMethodAdapter() {}

    /** The {@code _req} operation that replaces a legacy one; null for any other operation. */
    public static @Nullable Operation requestFormOf(Operation legacy) {
        return REQUEST_FORMS.get(legacy);
    }

    public static Bytes toRequestArguments(Operation legacy, Operation requestForm, Bytes arguments, Scratch scratch)
            throws TException {
        ArgumentCheck.check(arguments, legacy.arguments());
        Shape request = requestForm.arguments().fields().get(0).type().struct();
        Output out = scratch.newBudgetedOutput(arguments.size() + 16);
        out.writeFieldHeader(TType.STRUCT, 1);
        Input in = arguments.open();
        Set<Field> absent = new LinkedHashSet<>(legacy.arguments().fields());
        for (byte type = in.readByte(); type != TType.STOP; type = in.readByte()) {
            Field field = legacy.arguments().field(in.readShort());
            absent.remove(field);
            if (field == null) {
                in.skip(type, 0);
            } else if (field.role() == Role.DATABASE) {
                writeDatabase(in.readString(), field, request, out);
            } else {
                out.writeFieldHeader(type, field.id());
                in.copyElements(type, 1, out);
            }
        }
        // A request without its names is unreadable, whereas the legacy methods answer with a declared exception.
        for (Field field : absent) {
            if (field.type().wire() == TType.STRING) {
                writeAbsent(legacy, field, out);
            }
        }
        out.writeByte(TType.STOP);
        out.writeByte(TType.STOP);
        return out.finish();
    }

    private static void writeAbsent(Operation legacy, Field field, Output out) throws CallRefusedException {
        if (legacy.action() == Action.GET_TABLE) {
            throw new CallRefusedException(field.name() + " is null");
        }
        out.writeFieldHeader(TType.STRING, field.id());
        out.writeString("");
    }

    /** Moves a {@code @catalog#} prefix to the request's catalog field, because Hive parses no prefix in a request. */
    private static void writeDatabase(String text, Field field, Shape request, Output out) {
        MarkedName marked = MarkedName.parse(text);
        String catalog = marked.isUnambiguous() ? marked.catalog() : null;
        out.writeFieldHeader(TType.STRING, field.id());
        out.writeString(catalog == null ? text : new MarkedName(null, marked.name()).toString());
        for (Field other : request.fields()) {
            if (catalog != null && other.role() == Role.CATALOG) {
                out.writeFieldHeader(TType.STRING, other.id());
                out.writeString(catalog);
            }
        }
    }

    public static Bytes toLegacyResult(Bytes result, Scratch scratch) throws TException {
        Output out = scratch.newBudgetedOutput(result.size());
        Input in = result.open();
        if (in.readByte() == TType.STRUCT && in.readShort() == 0) {
            for (byte type = in.readByte(); type != TType.STOP; type = in.readByte()) {
                if (in.readShort() == 1) {
                    out.writeFieldHeader(type, 0);
                    in.copyElements(type, 1, out);
                    break;
                }
                in.skip(type, 0);
            }
        }
        out.writeByte(TType.STOP);
        return out.finish();
    }
}
