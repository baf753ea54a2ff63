package dev.wdproxy.runtime.message;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.memory.MemoryCounter;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Editor;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.operation.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;

/** Passes a list of structs through a mapper, one batch at a time. */
record BatchMapper<T extends TBase<T, ?>>(
        Class<T> type, int size, Function<T, ?> key, Mapper<List<T>, List<T>> mapper, Scratch scratch) {
    private static final int OVERHEAD_PER_STRUCT = 512;

    BatchMapper {
        if (size < 1) {
            throw new IllegalArgumentException("a batch must hold at least one struct, not " + size);
        }
    }

    /** Rewrites the next list of the editor's input. */
    void rewrite(Editor editor) throws TException {
        Output out = editor.cut();
        byte element = editor.input().readByte();
        int left = editor.input().readSize();
        if (left > 0 && element != TType.STRUCT) {
            throw new ProxyException("a list of " + type.getSimpleName() + " holds something else");
        }
        out.writeByte(TType.STRUCT);
        long sizeAt = out.position();
        out.writeInt(0);
        int written = 0;
        do {
            try (MemoryCounter counter = new MemoryCounter(scratch.memory())) {
                Batch<T> batch = read(editor, Math.min(left, size), counter);
                left -= batch.structs().size();
                written += write(batch, out);
            }
        } while (left > 0);
        out.patchInt(sizeAt, written);
        editor.resume();
    }

    /** Decodes a batch. Large structs end it early, unless the mapper has asked for the whole list. */
    private Batch<T> read(Editor editor, int count, MemoryCounter counter) throws TException {
        long maxBytes =
                size == Integer.MAX_VALUE ? Long.MAX_VALUE : scratch.memory().limit() / 8;
        Shape shape = Shape.of(type);
        List<T> batch = new ArrayList<>();
        IdentityHashMap<T, Origin> byIdentity = new IdentityHashMap<>();
        Map<Object, Origin> byKey = new HashMap<>();
        for (int i = 0; i < count && counter.total() < maxBytes; i++) {
            Bytes original = editor.take(TType.STRUCT);
            T struct = type.cast(Structs.decode(original, shape, counter));
            Origin origin = new Origin(original, Structs.encodePart(struct, scratch));
            // A buffer can be twice as large as its contents.
            counter.add(OVERHEAD_PER_STRUCT
                    + 2 * (original.size() + origin.reencoded().size()));
            batch.add(struct);
            byIdentity.put(struct, origin);
            // If two structs share a key, wd cannot tell which of them a copy was made from.
            byKey.merge(key.apply(struct), origin, (first, second) -> Origin.AMBIGUOUS);
        }
        return new Batch<>(batch, byIdentity, byKey);
    }

    private int write(Batch<T> batch, Output out) throws TException {
        int written = 0;
        for (T mapped : requireNonNull(mapper.apply(batch.structs()), "a mapper returned null")) {
            Bytes changed = Structs.encodePart(requireNonNull(mapped, "a mapper returned a null element"), scratch);
            Origin origin = batch.byIdentity().containsKey(mapped)
                    ? batch.byIdentity().get(mapped)
                    : batch.byKey().get(key.apply(mapped));
            if (origin == null || origin.equals(Origin.AMBIGUOUS)) {
                changed.copyTo(out);
            } else {
                UnknownFields.preserve(origin.original(), origin.reencoded(), changed, scratch)
                        .copyTo(out);
            }
            written++;
        }
        return written;
    }

    private record Batch<T>(List<T> structs, IdentityHashMap<T, Origin> byIdentity, Map<Object, Origin> byKey) {}

    /** An element's original bytes, and the bytes that Hive's class wrote for it before the mapper ran. */
    private record Origin(Bytes original, Bytes reencoded) {
        static final Origin AMBIGUOUS = new Origin(Bytes.of(new byte[0]), Bytes.of(new byte[0]));
    }
}
