package dev.wdproxy.runtime.message;

import static java.util.Objects.requireNonNull;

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

/** Passes a list of structs through a mapper, a batch at a time. */
record Batches<T extends TBase<T, ?>>(
        Class<T> type, int size, Function<T, ?> key, Mapper<List<T>, List<T>> mapper, Scratch scratch) {
    Batches {
        if (size < 1) {
            throw new IllegalArgumentException("a batch must hold at least one struct, not " + size);
        }
    }

    /** Rebuilds the list that comes next. */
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
            int count = Math.min(left, size);
            written += rewriteBatch(editor, count, out);
            left -= count;
        } while (left > 0);
        out.patchInt(sizeAt, written);
        editor.resume();
    }

    private int rewriteBatch(Editor editor, int count, Output out) throws TException {
        Shape shape = Shape.of(type);
        List<T> batch = new ArrayList<>();
        IdentityHashMap<T, Origin> byIdentity = new IdentityHashMap<>();
        Map<Object, Origin> byKey = new HashMap<>();
        for (int i = 0; i < count; i++) {
            Bytes original = editor.take(TType.STRUCT);
            T struct = type.cast(Structs.decode(original, shape));
            Origin origin = new Origin(original, Structs.encode(struct, scratch));
            batch.add(struct);
            byIdentity.put(struct, origin);
            // Of two with one key, nobody can tell which a copy was made from.
            byKey.merge(key.apply(struct), origin, (first, second) -> Origin.AMBIGUOUS);
        }
        int written = 0;
        for (T mapped : requireNonNull(mapper.apply(batch), "a mapper returned null")) {
            Bytes changed = Structs.encode(requireNonNull(mapped, "a mapper returned a null element"), scratch);
            Origin origin = byIdentity.containsKey(mapped) ? byIdentity.get(mapped) : byKey.get(key.apply(mapped));
            if (origin == null || origin.equals(Origin.AMBIGUOUS)) {
                changed.copyTo(out);
            } else {
                UnknownFields.carryOver(origin.original(), origin.known(), changed, scratch)
                        .copyTo(out);
            }
            written++;
        }
        return written;
    }

    /** An element as it came, and as Hive's class wrote it before the mapper ran. */
    private record Origin(Bytes original, Bytes known) {
        static final Origin AMBIGUOUS = new Origin(Bytes.of(new byte[0]), Bytes.of(new byte[0]));
    }
}
