package dev.wdproxy.testkit.sample;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.spi.operation.ValueType;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.function.Function;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TJSONProtocol;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TSet;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryBuffer;
import org.apache.thrift.transport.TTransport;
import org.jspecify.annotations.Nullable;

/**
 * Arguments and results with every field set, in Thrift's binary protocol. Each name field holds the given database and
 * table, and each container one element. There is no transaction id, and locks are for writing. Immutable, so safe on
 * any thread.
 *
 * @param text what stands in every string that is no name
 */
public record Samples(String database, String table, String text) {
    public Samples(String database, String table) {
        this(database, table, "x");
    }

    public byte[] arguments(Operation operation) {
        return write(operation.arguments(), TBinaryProtocol::new);
    }

    /** A successful result. */
    public byte[] result(Operation operation) {
        return write(operation.result(), TBinaryProtocol::new);
    }

    private byte[] write(Shape shape, Function<TTransport, TProtocol> protocol) {
        try (TMemoryBuffer buffer = new TMemoryBuffer(256)) {
            struct(shape, protocol.apply(buffer), new ArrayDeque<>());
            return Arrays.copyOf(buffer.getArray(), buffer.length());
        } catch (TException e) {
            throw new IllegalStateException("a sample of " + shape + " cannot be written", e);
        }
    }

    private void struct(Shape shape, TProtocol out, Deque<Shape> within) throws TException {
        out.writeStructBegin(new TStruct());
        within.push(shape);
        for (Field field : shape.fields()) {
            if (isWanted(field, within)) {
                out.writeFieldBegin(new TField(field.name(), field.type().wire(), field.id()));
                value(field.type(), field.role(), out, within);
                out.writeFieldEnd();
                if (shape.isUnion()) {
                    break;
                }
            }
        }
        within.pop();
        out.writeFieldStop();
        out.writeStructEnd();
    }

    private static boolean isWanted(Field field, Deque<Shape> within) {
        Shape inner = field.type().innerStruct();
        boolean isException = inner != null
                && inner.type().filter(TException.class::isAssignableFrom).isPresent();
        // A transaction's id is often required, so it is given as 0.
        boolean isSnapshot = field.role() == Role.TRANSACTION && field.type().wire() != TType.I64;
        // Table holds itself by way of its sources. One level of that is enough.
        boolean recurs = inner != null && inner.name().equals("SourceTable") && within.contains(inner);
        return !isException && !isSnapshot && !recurs && field.role() != Role.UNNAMED_WRITE;
    }

    private void value(ValueType type, @Nullable Role role, TProtocol out, Deque<Shape> within) throws TException {
        switch (type.wire()) {
            case TType.BOOL -> out.writeBool(true);
            case TType.BYTE -> out.writeByte((byte) 1);
            case TType.I16 -> out.writeI16((short) 1);
            case TType.I32 -> out.writeI32(role == Role.LOCK_TYPE ? 3 : 1);
            case TType.I64 -> out.writeI64(role == Role.TRANSACTION ? 0 : isGrant(within) ? 1000 : 1);
            case TType.DOUBLE -> out.writeDouble(1);
            case TType.STRING -> out.writeString(role == null ? text : name(role));
            case TType.STRUCT -> struct(type.struct(), out, within);
            case TType.LIST -> {
                out.writeListBegin(new TList(type.element().wire(), 1));
                value(type.element(), role, out, within);
                out.writeListEnd();
            }
            case TType.SET -> {
                out.writeSetBegin(new TSet(type.element().wire(), 1));
                value(type.element(), role, out, within);
                out.writeSetEnd();
            }
            default -> {
                out.writeMapBegin(new TMap(type.key().wire(), type.element().wire(), 1));
                value(type.key(), role, out, within);
                value(type.element(), null, out, within);
                out.writeMapEnd();
            }
        }
    }

    /** wd remembers a granted lock's id. If other samples had the same, their outcome would depend on earlier calls. */
    private static boolean isGrant(Deque<Shape> within) {
        return within.getFirst().name().equals("LockResponse");
    }

    private String name(Role role) {
        return switch (role) {
            case DATABASE, DATABASE_PATTERN -> database;
            case TABLE, TABLE_PATTERN -> table;
            case CATALOG -> "hive";
            case QUALIFIED_TABLE -> database + "." + table;
            case WRITE_IDS -> database + "." + table + ":5:3:3:";
            case TABLE_JSON -> json("Table");
            case PARTITION_JSON -> json("Partition");
            case EVENT_MESSAGE ->
                "{\"db\":\"" + database + "\",\"table\":\"" + table + "\",\"tableObjJson\":\""
                        + json("Table").replace("\\", "\\\\").replace("\"", "\\\"") + "\"}";
            case TRANSACTION, LOCK_TYPE, LOCK_OPERATION, PARTITION_EXPRESSION, UNNAMED_WRITE -> text;
        };
    }

    private String json(String struct) {
        return new String(write(Shape.named(struct), TJSONProtocol::new), UTF_8);
    }
}
