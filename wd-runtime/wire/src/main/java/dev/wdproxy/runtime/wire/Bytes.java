package dev.wdproxy.runtime.wire;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Supplier;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** One complete value in Thrift's binary protocol, in memory or in a spill file. Immutable and thread-safe. */
public final class Bytes {
    /** The most bytes to read or write at once: the JDK keeps a direct buffer of that size for each client's thread. */
    public static final int CHUNK = 16 * 1024;

    private static final byte[] NONE = {};

    private final byte[] array;
    private final @Nullable Supplier<InputStream> onDisk;
    private final @Nullable Splice splice;
    private final long size;

    private Bytes(byte[] array, @Nullable Supplier<InputStream> onDisk, @Nullable Splice splice, long size) {
        this.array = array;
        this.splice = splice;
        this.onDisk = onDisk;
        this.size = size;
    }

    /** Wraps the array without copying it. The caller must not change it afterwards. */
    public static Bytes of(byte[] array) {
        return of(array, array.length);
    }

    static Bytes of(byte[] array, int size) {
        return new Bytes(array, null, null, size);
    }

    static Bytes of(Supplier<InputStream> onDisk, long size) {
        return new Bytes(NONE, onDisk, null, size);
    }

    boolean isOnDisk() {
        return onDisk != null;
    }

    /** True if the bytes are in memory and fit one chunk, as {@link #withString} requires. */
    public boolean isSmall() {
        return onDisk == null && size <= CHUNK;
    }

    /** Returns these {@linkplain #isSmall small} bytes with the string at {@code position} replaced. */
    public Bytes withString(long position, String value) {
        Splice changed = new Splice(array(), (int) size, (int) position, value);
        return new Bytes(NONE, null, changed, changed.size());
    }

    private byte[] array() {
        return splice == null ? array : splice.joined();
    }

    public long size() {
        return size;
    }

    public Input open() {
        if (onDisk == null) {
            return new Input(array(), (int) size);
        }
        Input input = new Input(onDisk.get(), CHUNK);
        input.limitTo(size);
        return input;
    }

    /** Opens an input that starts reading at {@code position}. */
    public Input openAt(long position) throws TException {
        Input input = open();
        input.skipBytes(position);
        return input;
    }

    public void copyTo(Output output) throws TException {
        copyTo(output, 0, size);
    }

    public void copyTo(Output output, long start, long length) throws TException {
        Input input = openAt(start);
        input.startCopying(output);
        input.skipBytes(length);
        input.stopCopying();
    }

    public byte[] toArray() throws TException {
        byte[] copy = new byte[Math.toIntExact(size)];
        open().readFully(copy, 0, copy.length);
        return copy;
    }

    void writeTo(OutputStream stream) throws IOException {
        if (splice != null && size <= CHUNK) {
            splice.writeTo(stream);
            return;
        }
        if (onDisk == null) {
            for (int at = 0; at < size; at += CHUNK) {
                stream.write(array(), at, (int) Math.min(CHUNK, size - at));
            }
            return;
        }
        InputStream in = onDisk.get();
        byte[] chunk = new byte[CHUNK];
        for (int read = in.read(chunk); read >= 0; read = in.read(chunk)) {
            stream.write(chunk, 0, read);
        }
    }
}
