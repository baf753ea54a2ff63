package dev.wdproxy.runtime.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/**
 * Reads Thrift binary from a socket, a file or an array, through a buffer called the window. While copying is on, all
 * bytes read or skipped are also written to an output, a window at a time. Skipping a value allocates nothing, whatever
 * length it claims.
 */
public final class Input {
    /** Hive's deepest struct nests about 10 levels. */
    public static final int MAX_DEPTH = 64;

    private final @Nullable InputStream stream;
    private byte[] window;
    private int next;
    private int end;
    private long windowStart;
    private long limitPosition;
    private long limit;
    private @Nullable Output copy;
    private int copyFrom;
    private boolean acceptsUuids = true;

    Input(byte[] array, int size) {
        stream = null;
        window = array;
        end = size;
        limitTo(size);
    }

    Input(InputStream stream, int windowSize) {
        this.stream = stream;
        window = new byte[windowSize];
    }

    void borrowWindow() {
        if (window.length == 0) {
            window = Buffers.borrow();
        }
    }

    void returnWindow() {
        if (next == end) {
            Buffers.giveBack(window);
            window = Buffers.NONE;
            windowStart += next;
            next = 0;
            end = 0;
        }
    }

    /** Sets how many more bytes may be read. */
    void limitTo(long bytes) {
        limit = bytes;
        limitPosition = position() + Math.min(bytes, Long.MAX_VALUE / 2);
    }

    public long position() {
        return windowStart + next;
    }

    int buffered() {
        return end - next;
    }

    /** Blocks until a byte is available. Returns false at the end of the stream. */
    boolean hasMore() throws TException {
        return next < end || fill(1);
    }

    public byte readByte() throws TException {
        require(1);
        return window[next++];
    }

    public short readShort() throws TException {
        require(2);
        next += 2;
        return (short) ((window[next - 2] << 8) | (window[next - 1] & 0xff));
    }

    public int readInt() throws TException {
        require(4);
        next += 4;
        return BigEndian.getInt(window, next - 4);
    }

    public int peekInt() throws TException {
        require(4);
        return BigEndian.getInt(window, next);
    }

    public long readLong() throws TException {
        return ((long) readInt() << 32) | (readInt() & 0xffffffffL);
    }

    /**
     * Reads the length of a string or container, and checks it against the limit: each element takes at least a byte.
     */
    public int readSize() throws TException {
        int size = readInt();
        checkSize(size);
        return size;
    }

    void checkSize(long size) throws TProtocolException {
        if (size < 0) {
            throw new TProtocolException(TProtocolException.NEGATIVE_SIZE, "a length is negative");
        }
        if (size > limitPosition - position()) {
            throw new TProtocolException(TProtocolException.SIZE_LIMIT, "it runs past " + limit + " bytes");
        }
    }

    /** Returns the next string without consuming it. It is buffered whole, so the caller or the limit must bound it. */
    public String peekString() throws TException {
        int length = peekInt();
        checkSize(length < 0 ? length : length + 4L);
        require(length + 4);
        return new String(window, next + 4, length, UTF_8);
    }

    public String readString() throws TException {
        String value = peekString();
        skipString();
        return value;
    }

    /** Consumes a string, and returns at most its first {@code maxLength} bytes. */
    public ByteBuffer readHead(int maxLength) throws TException {
        int length = readInt();
        checkSize(length);
        byte[] head = new byte[Math.min(length, maxLength)];
        readFully(head, 0, head.length);
        skipBytes(length - head.length);
        return ByteBuffer.wrap(head);
    }

    void readFully(byte[] into, int offset, int length) throws TException {
        for (int done = 0; done < length; ) {
            require(1);
            int part = Math.min(length - done, end - next);
            System.arraycopy(window, next, into, offset + done, part);
            next += part;
            done += part;
        }
    }

    /** Consumes one value and returns its bytes. Must not be called while copying. */
    public Bytes readValue(byte type, Output into) throws TException {
        startCopying(into);
        try {
            skip(type, 0);
        } finally {
            stopCopying();
        }
        return into.finish();
    }

    /** Copies a list's elements to an output. Must not be called while copying. */
    public void copyElements(byte type, int count, Output into) throws TException {
        startCopying(into);
        skipElements(type, count, 0);
        stopCopying();
    }

    /** Skips one value, which is nested {@code depth} levels deep. */
    public void skip(byte type, int depth) throws TException {
        switch (type) {
            case TType.STRING -> skipString();
            case TType.STRUCT -> skipStruct(deeper(depth));
            case TType.LIST, TType.SET -> {
                byte element = readByte();
                skipElements(element, readSize(), deeper(depth));
            }
            case TType.MAP -> skipMap(deeper(depth));
            default -> skipBytes(width(type));
        }
    }

    public void skipElements(byte type, int count, int depth) throws TException {
        for (int i = 0; i < count; i++) {
            if (type == TType.STRUCT) {
                skipStruct(deeper(depth));
            } else {
                skip(type, depth);
            }
        }
    }

    public static int deeper(int depth) throws TProtocolException {
        if (depth >= MAX_DEPTH) {
            throw new TProtocolException(
                    TProtocolException.DEPTH_LIMIT, "it is nested more than " + MAX_DEPTH + " levels deep");
        }
        return depth + 1;
    }

    private void skipStruct(int depth) throws TException {
        int past = WindowScan.endOfStruct(window, next, end, depth);
        if (past != WindowScan.UNSURE) {
            next = past;
            return;
        }
        for (byte type = readByte(); type != TType.STOP; type = readByte()) {
            require(2);
            next += 2;
            if (type == TType.STRING) {
                skipString();
            } else {
                skip(type, depth);
            }
        }
    }

    private void skipMap(int depth) throws TException {
        byte key = readByte();
        byte value = readByte();
        for (int left = readSize(); left > 0; left--) {
            skip(key, depth);
            skip(value, depth);
        }
    }

    public void skipString() throws TException {
        int length = readInt();
        if (length >= 0 && length <= end - next) {
            next += length;
        } else {
            checkSize(length);
            skipBytes(length);
        }
    }

    void skipBytes(long count) throws TException {
        long left = count;
        while (left > end - next) {
            left -= end - next;
            next = end;
            require(1);
        }
        next += (int) left;
    }

    private int width(byte type) throws TProtocolException {
        return switch (type) {
            case TType.BOOL, TType.BYTE -> 1;
            case TType.I16 -> 2;
            case TType.I32 -> 4;
            case TType.I64, TType.DOUBLE -> 8;
            case TType.UUID -> uuidWidth();
            default -> throw unknownType(type);
        };
    }

    private int uuidWidth() throws TProtocolException {
        if (!acceptsUuids) {
            throw new TProtocolException(TProtocolException.INVALID_DATA, "it holds a UUID, which no metastore takes");
        }
        return 16;
    }

    /**
     * Makes a UUID an error: older Thrift libraries skip no bytes for one, and would read its 16 bytes as further
     * fields.
     */
    public Input refusingUuids() {
        acceptsUuids = false;
        return this;
    }

    static TProtocolException unknownType(byte type) {
        return new TProtocolException(TProtocolException.INVALID_DATA, type + " is not one of Thrift's types");
    }

    void startCopying(Output output) {
        copy = output;
        copyFrom = next;
    }

    void stopCopying() {
        requireNonNull(copy).write(window, copyFrom, next - copyFrom);
        copy = null;
    }

    private void require(int count) throws TException {
        if (end - next < count) {
            checkSize(count);
            if (!fill(count)) {
                throw new TTransportException(TTransportException.END_OF_FILE, "the connection was closed");
            }
        }
    }

    private boolean fill(int count) throws TException {
        if (stream == null) {
            return false;
        }
        if (copy != null) {
            copy.write(window, copyFrom, next - copyFrom);
        }
        byte[] target = count > window.length ? new byte[count] : window;
        System.arraycopy(window, next, target, 0, end - next);
        window = target;
        windowStart += next;
        end -= next;
        next = 0;
        copyFrom = 0;
        try {
            while (end < count) {
                int read = stream.read(window, end, window.length - end);
                if (read < 0) {
                    return false;
                }
                end += read;
            }
            return true;
        } catch (Deframer.BadFrameException e) {
            throw new TProtocolException(TProtocolException.BAD_VERSION, e.getMessage(), e);
        } catch (IOException e) {
            throw new TTransportException(Transports.reasonOf(e), e);
        }
    }
}
