package dev.wdproxy.plugin.compat;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryBuffer;

/** A struct written field by field, as a client of another version would. Values are of Thrift's matching Java types. */
final class Wire {
    private static final Map<Class<?>, Byte> TYPES = Map.of(
            String.class,
            TType.STRING,
            Boolean.class,
            TType.BOOL,
            Integer.class,
            TType.I32,
            Long.class,
            TType.I64,
            List.class,
            TType.LIST,
            Set.class,
            TType.SET,
            Map.class,
            TType.MAP);

    private final Map<Integer, Object> fields = new LinkedHashMap<>();

    static Wire struct(int id, Object value) {
        return new Wire().and(id, value);
    }

    Wire and(int id, Object value) {
        fields.put(id, value);
        return this;
    }

    byte[] bytes() throws TException {
        try (TMemoryBuffer buffer = new TMemoryBuffer(64)) {
            write(this, new TBinaryProtocol(buffer));
            return Arrays.copyOf(buffer.getArray(), buffer.length());
        }
    }

    /** The bytes of one field, to look for in a message. */
    static byte[] field(int id, Object value) throws TException {
        byte[] struct = struct(id, value).bytes();
        return Arrays.copyOf(struct, struct.length - 1);
    }

    private static byte typeOf(Object value) {
        return TYPES.entrySet().stream()
                .filter(type -> type.getKey().isInstance(value))
                .map(Map.Entry::getValue)
                .findAny()
                .orElse(TType.STRUCT);
    }

    private static void write(Object value, TProtocol out) throws TException {
        if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Boolean flag) {
            out.writeBool(flag);
        } else if (value instanceof Integer number) {
            out.writeI32(number);
        } else if (value instanceof Long number) {
            out.writeI64(number);
        } else if (value instanceof TBase<?, ?> struct) {
            struct.write(out);
        } else if (value instanceof Collection<?> elements) {
            out.writeListBegin(new TList(typeOf(elements.iterator().next()), elements.size()));
            for (Object element : elements) {
                write(element, out);
            }
        } else if (value instanceof Map<?, ?> texts) {
            out.writeMapBegin(new TMap(TType.STRING, TType.STRING, texts.size()));
            for (Map.Entry<?, ?> entry : texts.entrySet()) {
                write(entry.getKey(), out);
                write(entry.getValue(), out);
            }
        } else {
            for (Map.Entry<Integer, Object> field : ((Wire) value).fields.entrySet()) {
                out.writeFieldBegin(
                        new TField("", typeOf(field.getValue()), field.getKey().shortValue()));
                write(field.getValue(), out);
            }
            out.writeFieldStop();
        }
    }
}
