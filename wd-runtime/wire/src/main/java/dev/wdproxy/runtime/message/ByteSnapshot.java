package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.Snapshot;
import dev.wdproxy.spi.operation.Shape;
import java.util.Arrays;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** A struct in a private array, so that it can be reused without being copied or validated again. */
final class ByteSnapshot implements Snapshot {
    private final Shape shape;
    private final byte[] array;

    ByteSnapshot(Shape shape, Bytes bytes, Scratch scratch) throws TException {
        this.shape = shape;
        scratch.memory().acquire(bytes.size());
        array = bytes.toArray();
        scratch.memory().releaseWhenCollected(array, bytes.size());
    }

    Bytes as(Shape expected) {
        if (!shape.equals(expected)) {
            throw new IllegalArgumentException("a snapshot of " + shape + " cannot stand for " + expected);
        }
        return Bytes.of(array);
    }

    @Override
    public long size() {
        return array.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ByteSnapshot that && shape.equals(that.shape) && Arrays.equals(array, that.array);
    }

    @Override
    public int hashCode() {
        return 31 * shape.hashCode() + Arrays.hashCode(array);
    }
}
