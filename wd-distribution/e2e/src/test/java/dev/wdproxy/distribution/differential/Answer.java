package dev.wdproxy.distribution.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.apache.thrift.transport.TTransportException;

/**
 * What came of a call.
 *
 * @param outcome the whole result, or the exception's type
 * @param message the exception's; null after a success
 */
record Answer(String outcome, String message) {
    /** Twins cannot agree on the time, on what they draw at random, or on how many connections and pings they have had. */
    private static final Pattern UNREPEATABLE = Pattern.compile(
            ".*Time|.*At|start|acquiredat|lastheartbeat|lastAnalyzed|aliveSince|get_metastore_db_uuid|getCounters");

    private static final Pattern DDL_TIME = Pattern.compile("(?<=transient_lastDdlTime\": \")\\d+");

    /** The folder is the twin's own, which shows in locations. */
    static Answer of(Operation operation, byte[] result, ReleaseStructs structs, String folder) throws TException {
        String text = struct(new TBinaryProtocol(new TMemoryInputTransport(result)), operation.result(), structs);
        if (UNREPEATABLE.matcher(operation.name()).matches()) {
            text = "*";
        }
        return new Answer(DDL_TIME.matcher(text).replaceAll("*").replace(folder, Twin.FOLDER), null);
    }

    static Answer of(TException failure) {
        String kind = failure instanceof TApplicationException e ? " " + e.getType() : "";
        return new Answer(failure.getClass().getSimpleName() + kind, String.valueOf(failure.getMessage()));
    }

    boolean isHangUp() {
        return outcome.equals(TTransportException.class.getSimpleName());
    }

    boolean succeeded() {
        return message == null;
    }

    /** The fields that a client of the metastore's own release reads. */
    private static String struct(TProtocol in, Shape shape, ReleaseStructs structs) throws TException {
        List<String> fields = new ArrayList<>();
        for (TField header = in.readFieldBegin(); header.type != TType.STOP; header = in.readFieldBegin()) {
            if (shape != null && !structs.reads(shape, header.id, header.type)) {
                TProtocolUtil.skip(in, header.type);
                continue;
            }
            Field field = shape == null ? null : shape.field(header.id);
            String name = field == null ? String.valueOf(header.id) : field.name();
            String value =
                    value(in, header.type, field == null ? null : field.type().innerStruct(), structs);
            fields.add(name + "=" + (UNREPEATABLE.matcher(name).matches() ? "*" : value));
        }
        Collections.sort(fields);
        return fields.toString();
    }

    private static String value(TProtocol in, byte type, Shape inner, ReleaseStructs structs) throws TException {
        return switch (type) {
            case TType.BOOL -> String.valueOf(in.readBool());
            case TType.BYTE -> String.valueOf(in.readByte());
            case TType.I16 -> String.valueOf(in.readI16());
            case TType.I32 -> String.valueOf(in.readI32());
            case TType.I64 -> String.valueOf(in.readI64());
            case TType.DOUBLE -> String.valueOf(in.readDouble());
            case TType.STRING -> '"' + UTF_8.decode(in.readBinary()).toString() + '"';
            case TType.STRUCT -> struct(in, inner, structs);
            default -> container(in, type, inner, structs);
        };
    }

    private static String container(TProtocol in, byte type, Shape inner, ReleaseStructs structs) throws TException {
        List<String> items = new ArrayList<>();
        if (type == TType.MAP) {
            TMap map = in.readMapBegin();
            for (int i = 0; i < map.size; i++) {
                items.add(value(in, map.keyType, null, structs) + ": " + value(in, map.valueType, inner, structs));
            }
        } else {
            TList list = in.readListBegin();
            for (int i = 0; i < list.size; i++) {
                items.add(value(in, list.elemType, inner, structs));
            }
        }
        // Hive lists these in the order of a hash that includes the time.
        if (type != TType.LIST || inner == Shape.named("ExtendedTableInfo")) {
            Collections.sort(items);
        }
        return items.toString();
    }

    @Override
    public String toString() {
        return succeeded()
                ? outcome
                : outcome + ": " + message.lines().findFirst().orElse("");
    }
}
