package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.memory.Account;
import dev.wdproxy.runtime.memory.MemoryCounter;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Input;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Shape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.jspecify.annotations.Nullable;

/** Decodes objects that a plugin may keep. They are charged to the call until they are unreachable or the call ends. */
final class DecodedObjects {
    private DecodedObjects() {}

    static TBase<?, ?> decode(Bytes bytes, Shape shape, Scratch scratch) throws TException {
        return decode(bytes, shape, scratch.memory());
    }

    static TBase<?, ?> decode(Bytes bytes, Shape shape, Account memory) throws TException {
        try (MemoryCounter counter = new MemoryCounter(memory)) {
            TBase<?, ?> struct = Structs.read(shape, new Decoder(bytes.open(), bytes.size(), shape, counter, true));
            transfer(struct, shape, counter.total(), counter);
            return struct;
        }
    }

    static <T> T read(Input value, long size, Mapper<TProtocol, T> reader, Scratch scratch) throws TException {
        try (MemoryCounter counter = new MemoryCounter(scratch.memory())) {
            T result = reader.apply(new Decoder(value, size, null, counter, true));
            // A reader that returns a number or a flag, such as a list's size, keeps no objects.
            if (!(result instanceof Number || result instanceof Boolean)) {
                transfer(result, null, counter.total(), counter);
            }
            return result;
        }
    }

    /**
     * Ties the bytes to the elements: plugins drop a result and its lists, but keep the tables or partitions in them.
     */
    private static void transfer(Object value, @Nullable Shape shape, long bytes, MemoryCounter counter)
            throws TException {
        Collection<?> elements = value instanceof Map<?, ?> map
                ? map.values()
                : value instanceof Collection<?> collection ? collection : List.of();
        if (!elements.isEmpty()) {
            for (Object element : elements) {
                counter.transferTo(element, bytes / elements.size());
            }
            return;
        }
        List<Map.Entry<Object, Field>> parts = shape == null ? List.of() : wrappedBy(value, shape);
        for (Map.Entry<Object, Field> part : parts) {
            transfer(part.getKey(), part.getValue().type().innerStruct(), bytes / parts.size(), counter);
        }
        if (parts.isEmpty()) {
            counter.transferTo(value, bytes);
        }
    }

    private static List<Map.Entry<Object, Field>> wrappedBy(Object value, Shape shape) {
        List<Map.Entry<Object, Field>> parts = new ArrayList<>();
        if (value instanceof TBase<?, ?> struct && !shape.namesObjects() && !shape.isUnion()) {
            for (Field field : shape.fields()) {
                Object part = field.type().innerStruct() == null ? null : Structs.get(struct, field.id());
                if (part != null) {
                    parts.add(Map.entry(part, field));
                }
            }
        }
        return parts;
    }
}
