package dev.wdproxy.runtime.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.ProxyException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Collects Thrift binary in memory and, past the threshold, in a spill file. A disk failure is deferred until {@link
 * #finish}, so that a socket being copied is still read to the end of its message and stays usable.
 */
public final class Output {
    private final Scratch scratch;
    private final boolean budgeted;
    private int threshold;
    private byte[] buffer;
    private int count;
    private long spilled;
    private int charged;
    private @Nullable SpilledMessage file;
    private @Nullable IOException failure;

    Output(Scratch scratch, int capacity, int threshold, boolean budgeted) {
        this.scratch = scratch;
        this.budgeted = budgeted;
        this.threshold = threshold;
        buffer = new byte[allowedSize(0, capacity)];
    }

    public long position() {
        return spilled + count;
    }

    public void writeByte(int value) {
        makeRoom(1);
        buffer[count++] = (byte) value;
    }

    public void writeInt(int value) {
        makeRoom(4);
        BigEndian.putInt(buffer, count, value);
        count += 4;
    }

    public void writeFieldHeader(byte type, int id) {
        writeByte(type);
        writeByte(id >> 8);
        writeByte(id);
    }

    public void writeString(String value) {
        byte[] utf8 = value.getBytes(UTF_8);
        writeInt(utf8.length);
        write(utf8, 0, utf8.length);
    }

    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            makeRoom(Math.min(length - done, threshold));
            int part = Math.min(length - done, buffer.length - count);
            System.arraycopy(bytes, offset + done, buffer, count, part);
            count += part;
            done += part;
        }
    }

    /** Overwrites a placeholder that {@link #writeInt} wrote, such as a list's size that was not yet known. */
    public void patchInt(long position, int value) {
        if (position >= spilled) {
            BigEndian.putInt(buffer, (int) (position - spilled), value);
        } else {
            store(ByteBuffer.allocate(4).putInt(0, value), position, 0);
        }
    }

    public Bytes finish() throws ProxyException {
        if (spilled == 0) {
            return Bytes.of(buffer, count);
        }
        spill();
        buffer = new byte[0];
        scratch.releaseBuffer(charged);
        charged = 0;
        if (failure != null || file == null) {
            throw new ProxyException("a large message could not be stored on disk: " + describe(failure), failure);
        }
        SpilledMessage blocks = file;
        long size = spilled;
        return Bytes.of(() -> blocks.open(size), size);
    }

    private static String describe(@Nullable IOException failure) {
        return failure == null ? "no file" : String.valueOf(failure.getMessage());
    }

    /** Grows or spills the buffer to make room for {@code needed} bytes. At least four are free afterwards. */
    private void makeRoom(int needed) {
        if (buffer.length - count >= needed) {
            return;
        }
        int size = allowedSize(buffer.length, Math.min(threshold, Math.max(count + needed, buffer.length * 2)));
        if (size > buffer.length) {
            buffer = Arrays.copyOf(buffer, size);
        }
        if (buffer.length - count < needed && count > 0) {
            spill();
        }
    }

    /**
     * Returns the buffer size that the budget allows. After one refusal the buffer stops growing, and spills instead.
     */
    private int allowedSize(int current, int wanted) {
        int alreadyAllowed = Math.max(current, Bytes.CHUNK);
        if (!budgeted || wanted <= alreadyAllowed) {
            return wanted;
        }
        if (scratch.tryAcquireBuffer(wanted - alreadyAllowed)) {
            charged += wanted - alreadyAllowed;
            return wanted;
        }
        threshold = alreadyAllowed;
        return alreadyAllowed;
    }

    private void spill() {
        store(ByteBuffer.wrap(buffer, 0, count), spilled, count);
        spilled += count;
        count = 0;
    }

    private void store(ByteBuffer bytes, long position, int growth) {
        if (failure != null) {
            return;
        }
        try {
            if (file == null) {
                file = new SpilledMessage(scratch);
            }
            scratch.reserve(growth);
            file.write(bytes, position);
        } catch (IOException e) {
            failure = e;
        }
    }
}
