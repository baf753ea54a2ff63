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
 * A blocking socket's input, which can tell whether the peer has left. For one thread at a time, and none may be writing
 * while it looks. What it reads ahead for that is handed out first.
 */
public final class SocketInput extends InputStream implements Dialer.Watchable {
    /** Enough to see past a goodbye, such as that of TLS or an HTTP 408. */
    private static final int MOST_AHEAD = 4096;

    private static final int STEP = 256;
    private static final byte[] NOTHING = {};

    private final SocketChannel channel;
    private final InputStream socket;
    private byte[] ahead = NOTHING;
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

    /** Only what was read ahead: a selector sees what is still in the socket. */
    @Override
    public int available() {
        return ahead.length - next;
    }

    /** Waits for a byte, and leaves it to be read; false if the peer closes instead. */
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

    /** Whether the peer has closed or reset the connection. It does not wait. */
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

    /** Returns the count of its last read. */
    private int readAhead() throws IOException {
        ByteBuffer step = ByteBuffer.allocate(STEP);
        int count = 1;
        while (count > 0 && available() < MOST_AHEAD) {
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
        return !hasEnded() && available() < MOST_AHEAD;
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
