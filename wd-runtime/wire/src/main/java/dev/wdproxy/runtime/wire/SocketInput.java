package dev.wdproxy.runtime.wire;

import dev.wdproxy.spi.connect.Dialer;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Arrays;

/**
 * A blocking socket's input stream that can detect whether the peer has disconnected. That check reads ahead, and later
 * reads return those bytes first. Use it from one thread at a time, and never check while another thread writes.
 */
public final class SocketInput extends InputStream implements Dialer.Watchable {
    /** Enough to read past a closing message, such as TLS's close_notify or an HTTP 408, to the end of the stream. */
    private static final int MAX_READ_AHEAD = 4096;

    private static final int STEP = 256;
    private static final byte[] EMPTY = {};

    private final SocketChannel channel;
    private final InputStream socket;
    private byte[] ahead = EMPTY;
    private int next;

    public SocketInput(SocketChannel channel) throws IOException {
        this.channel = channel;
        socket = channel.socket().getInputStream();
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (next == ahead.length) {
            return socket.read(into, offset, length);
        }
        int count = Math.min(length, available());
        System.arraycopy(ahead, next, into, offset, count);
        next += count;
        return count;
    }

    /** Counts only the bytes that were read ahead: a selector detects those that are still in the socket. */
    @Override
    public int available() {
        return ahead.length - next;
    }

    /** Blocks until a byte is available, without consuming it. Returns false if the peer closes instead. */
    public boolean awaitByte() throws IOException {
        if (available() == 0) {
            int first = socket.read();
            if (first < 0) {
                return false;
            }
            ahead = new byte[] {(byte) first};
            next = 0;
        }
        return true;
    }

    /** True if the peer has closed or reset the connection. Does not block. */
    public boolean hasEnded() {
        try {
            channel.configureBlocking(false);
            try {
                return readAhead() < 0;
            } finally {
                channel.configureBlocking(true);
            }
        } catch (IOException e) {
            return true;
        }
    }

    /** Reads what is available, and returns the result of the last read: -1 at the end of the stream. */
    private int readAhead() throws IOException {
        ByteBuffer step = ByteBuffer.allocate(STEP);
        int count = 1;
        while (count > 0 && available() < MAX_READ_AHEAD) {
            count = channel.read(step.clear());
            if (count > 0) {
                ahead = Arrays.copyOfRange(ahead, next, ahead.length + count);
                next = 0;
                System.arraycopy(step.array(), 0, ahead, ahead.length - count, count);
            }
        }
        return count;
    }

    @Override
    public boolean isKnownOpen() {
        return !hasEnded() && available() < MAX_READ_AHEAD;
    }

    @Override
    public boolean await(Duration timeout) throws IOException {
        if (available() > 0 || socket.available() > 0) {
            return true;
        }
        if (timeout.isZero()) {
            return hasEnded() || available() > 0;
        }
        channel.socket().setSoTimeout((int) Math.min(timeout.toMillis() + 1, Integer.MAX_VALUE));
        try {
            boolean unused = awaitByte();
            return true;
        } catch (SocketTimeoutException e) {
            return false;
        } finally {
            channel.socket().setSoTimeout(0);
        }
    }
}
