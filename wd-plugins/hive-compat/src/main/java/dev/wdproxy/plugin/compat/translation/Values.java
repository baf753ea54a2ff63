package dev.wdproxy.plugin.compat.translation;

import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.spi.operation.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;

/** Between Java values and Thrift, for the types that translations look into. An enum is its number. */
final class Values {
    private Values() {}

    static Object read(ValueType type, TProtocol in) throws TException {
        return switch (type.wire()) {
            case TType.BOOL -> in.readBool();
            case TType.I16 -> in.readI16();
            case TType.I32 -> in.readI32();
            case TType.I64 -> in.readI64();
            case TType.STRING -> in.readString();
            case TType.LIST -> readList(type.element(), in);
            case TType.STRUCT -> readStruct(type.struct(), in);
            default -> throw new IllegalArgumentException("Thrift's type " + type.wire() + " is not read here");
        };
    }

    private static List<Object> readList(ValueType element, TProtocol in) throws TException {
        List<Object> list = new ArrayList<>();
        for (int left = in.readListBegin().size; left > 0; left--) {
            list.add(read(element, in));
        }
        return list;
    }

    private static Object readStruct(Shape shape, TProtocol in) throws TException {
        try {
            TBase<?, ?> struct =
                    (TBase<?, ?>) shape.type().orElseThrow().getConstructor().newInstance();
            struct.read(in);
            return struct;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Hive's " + shape + " cannot be made", e);
        }
    }

    static void write(ValueType type, Object value, TProtocol out) throws TException {
        switch (type.wire()) {
            case TType.BOOL -> out.writeBool((Boolean) value);
            case TType.I16 -> out.writeI16(((Number) value).shortValue());
            case TType.I32 -> out.writeI32((Integer) value);
            case TType.I64 -> out.writeI64((Long) value);
            case TType.STRING -> out.writeString((String) value);
            case TType.STRUCT -> ((TBase<?, ?>) value).write(out);
            case TType.LIST -> {
                List<?> list = (List<?>) value;
                out.writeListBegin(new TList(type.element().wire(), list.size()));
                for (Object element : list) {
                    write(type.element(), element, out);
                }
                out.writeListEnd();
            }
            default -> throw new IllegalArgumentException("Thrift's type " + type.wire() + " is not written here");
        }
    }
}
