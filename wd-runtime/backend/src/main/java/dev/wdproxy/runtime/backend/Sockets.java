package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.connect.Dialer;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The open sockets under one connection. They are polled and closed here, bypassing any layers on top. A socket that is
 * dialled after {@link #close} is closed at once.
 */
final class Sockets {
    private static final Logger LOG = LoggerFactory.getLogger(Sockets.class);

    private final List<Dialer.Connection> open = new CopyOnWriteArrayList<>();
    private volatile boolean closed;
    private boolean watchable = true;
    private long readDeadline = Watchdog.NEVER;
    private boolean readTimedOut;

    Dialer.Connection add(Dialer.Connection socket) throws IOException {
        open.add(socket);
        if (closed) {
            close();
            throw new IOException("too late");
        }
        watchable &= socket.input() instanceof Dialer.Watchable;
        return new Dialer.Connection(new TimedInput(socket.input()), socket.output(), () -> {
            socket.closer().close();
            open.remove(socket);
        });
    }

    boolean areWatchable() {
        return watchable;
    }

    boolean areKnownOpen() {
        return !open.isEmpty()
                && open.stream().allMatch(socket -> socket.input() instanceof Dialer.Watchable in && in.isKnownOpen());
    }

    /** Makes reads time out at the deadline without closing the socket. Any deadline but NEVER costs system calls. */
    void setReadDeadline(long deadline) {
        readDeadline = deadline;
    }

    boolean hasReadTimedOut() {
        return readTimedOut;
    }

    /** True if the server has sent something or has disconnected, or if a socket cannot be polled. */
    boolean haveInputOrClosed() {
        try {
            for (Dialer.Connection socket : open) {
                if (!(socket.input() instanceof Dialer.Watchable in) || in.await(Duration.ZERO)) {
                    return true;
                }
            }
            return closed || open.isEmpty();
        } catch (IOException e) {
            return true;
        }
    }

    void close() {
        closed = true;
        for (Dialer.Connection socket : open) {
            try {
                socket.closer().close();
            } catch (IOException | RuntimeException e) {
                LOG.debug("Could not close a connection", e);
            }
        }
    }

    private final class TimedInput extends InputStream {
        private final InputStream delegate;

        TimedInput(InputStream delegate) {
            this.delegate = delegate;
        }

        @Override
        public int read() throws IOException {
            awaitInput();
            return delegate.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            // InputStream.readNBytes ends with a read of zero bytes, which must not wait.
            if (length > 0) {
                awaitInput();
            }
            return delegate.read(into, offset, length);
        }

        @Override
        public int available() throws IOException {
            return delegate.available();
        }

        @Override
        public void close() throws IOException {
            delegate.close();
        }

        private void awaitInput() throws IOException {
            if (readDeadline != Watchdog.NEVER && delegate instanceof Dialer.Watchable in) {
                long left;
                do {
                    left = readDeadline - Watchdog.now();
                    if (left <= 0) {
                        readTimedOut = true;
                        throw new SocketTimeoutException();
                    }
                } while (!in.await(Duration.ofNanos(left)));
            }
        }
    }
}
