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
 * The open sockets under one connection, which are watched and closed here whatever layers lie on them. One that is
 * dialled while they are being closed is closed too.
 */
final class Sockets {
    private static final Logger LOG = LoggerFactory.getLogger(Sockets.class);

    private final List<Dialer.Connection> open = new CopyOnWriteArrayList<>();
    private volatile boolean closed;
    private boolean watchable = true;
    private long readDeadline = Watchdog.NEVER;
    private boolean gaveUp;

    Dialer.Connection add(Dialer.Connection socket) throws IOException {
        open.add(socket);
        if (closed) {
            close();
            throw new IOException("too late");
        }
        watchable &= socket.input() instanceof Dialer.Watchable;
        return new Dialer.Connection(new Timed(socket.input()), socket.output(), () -> {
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

    /** Has a read give up at that time, and leave the socket open. Unless it is never, that costs system calls. */
    void readUntil(long deadline) {
        readDeadline = deadline;
    }

    boolean hasReadGivenUp() {
        return gaveUp;
    }

    /** Whether the server has sent something or has left. */
    boolean haveNews() {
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

    private final class Timed extends InputStream {
        private final InputStream below;

        Timed(InputStream below) {
            this.below = below;
        }

        @Override
        public int read() throws IOException {
            awaitInput();
            return below.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            // InputStream.readNBytes ends with a read of nothing.
            if (length > 0) {
                awaitInput();
            }
            return below.read(into, offset, length);
        }

        @Override
        public int available() throws IOException {
            return below.available();
        }

        @Override
        public void close() throws IOException {
            below.close();
        }

        private void awaitInput() throws IOException {
            if (readDeadline != Watchdog.NEVER && below instanceof Dialer.Watchable in) {
                long left;
                do {
                    left = readDeadline - Watchdog.now();
                    if (left <= 0) {
                        gaveUp = true;
                        throw new SocketTimeoutException();
                    }
                } while (!in.await(Duration.ofNanos(left)));
            }
        }
    }
}
