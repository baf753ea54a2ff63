package dev.wdproxy.runtime.backend;

import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Plain TCP that counts round trips: how often wd waits for an answer after it has sent something. */
final class Flights implements Dialer {
    private final AtomicInteger count = new AtomicInteger();

    /** How many there were since the last time. */
    int take() {
        return count.getAndSet(0);
    }

    @Override
    public Connection dial(MetastoreUris.Address address, Duration timeout) throws IOException {
        Connection socket = new TcpDialer().dial(address, timeout);
        AtomicBoolean hasSent = new AtomicBoolean();
        FilterOutputStream output = new FilterOutputStream(socket.output()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                hasSent.set(true);
                out.write(bytes, offset, length);
            }
        };
        return new Connection(new Counting(socket.input(), hasSent), output, socket.closer());
    }

    private final class Counting extends FilterInputStream implements Watchable {
        private final AtomicBoolean hasSent;

        Counting(InputStream socket, AtomicBoolean hasSent) {
            super(socket);
            this.hasSent = hasSent;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            count.addAndGet(hasSent.getAndSet(false) ? 1 : 0);
            return in.read(into, offset, length);
        }

        @Override
        public boolean isKnownOpen() {
            return ((Watchable) in).isKnownOpen();
        }

        @Override
        public boolean await(Duration timeout) throws IOException {
            return ((Watchable) in).await(timeout);
        }
    }
}
