package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.memory.Account;
import dev.wdproxy.runtime.memory.Tally;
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

/** Decodes what a plugin may keep. It counts against the call's memory until it is unreachable, or the call ends. */
final class DecodedObjects {
    private DecodedObjects() {}

    static TBase<?, ?> decode(Bytes bytes, Shape shape, Scratch scratch) throws TException {
        return decode(bytes, shape, scratch.memory());
    }

    static TBase<?, ?> decode(Bytes bytes, Shape shape, Account memory) throws TException {
        try (Tally tally = new Tally(memory)) {
            TBase<?, ?> struct = Structs.read(shape, new Decoder(bytes.open(), bytes.size(), shape, tally, true));
            leave(struct, shape, tally.total(), tally);
            return struct;
        }
    }

    static <T> T read(Input value, long size, Mapper<TProtocol, T> reader, Scratch scratch) throws TException {
        try (Tally tally = new Tally(scratch.memory())) {
            T result = reader.apply(new Decoder(value, size, null, tally, true));
            // One that has only looked at a list's length has made no list.
            if (!(result instanceof Number || result instanceof Boolean)) {
                leave(result, null, tally.total(), tally);
            }
            return result;
        }
    }

    /** Plugins drop a result and its lists, and keep the tables or partitions in them. So those are what is watched. */
    private static void leave(Object value, @Nullable Shape shape, long bytes, Tally tally) throws TException {
        Collection<?> elements = value instanceof Map<?, ?> map
                ? map.values()
                : value instanceof Collection<?> collection ? collection : List.of();
        if (!elements.isEmpty()) {
            for (Object element : elements) {
                tally.leaveWith(element, bytes / elements.size());
            }
            return;
        }
        List<Map.Entry<Object, Field>> parts = shape == null ? List.of() : wrappedBy(value, shape);
        for (Map.Entry<Object, Field> part : parts) {
            leave(part.getKey(), part.getValue().type().innerStruct(), bytes / parts.size(), tally);
        }
        if (parts.isEmpty()) {
            tally.leaveWith(value, bytes);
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
