package dev.wdproxy.runtime.http;

import static com.google.common.base.Preconditions.checkState;

import dev.wdproxy.runtime.config.HttpLimits;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.http.HttpException;
import dev.wdproxy.spi.http.Request;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request as a handler sees it. Closing it cuts off a thread that the handler has left reading the body. */
final class HandlerRequest implements Request, AutoCloseable {
    /** A body must arrive at this average rate, after a head start of the timeout. */
    private static final long MIN_BYTES_PER_SECOND = 1024;

    private final HttpExchange exchange;
    private final List<String> segments;
    private final Map<String, List<String>> query;
    private final Caller caller;
    private final HttpLimits limits;
    private boolean bodyTaken;
    private volatile boolean closed;

    HandlerRequest(
            HttpExchange exchange,
            List<String> segments,
            Map<String, List<String>> query,
            Caller caller,
            HttpLimits limits) {
        this.exchange = exchange;
        this.segments = segments;
        this.query = query;
        this.caller = caller;
        this.limits = limits;
    }

    @Override
    public String method() {
        return exchange.method();
    }

    @Override
    public String rawPath() {
        return exchange.rawPath();
    }

    @Override
    public List<String> segments() {
        return segments;
    }

    @Override
    public Map<String, List<String>> query() {
        return query;
    }

    @Override
    public Map<String, List<String>> headers() {
        return exchange.headers();
    }

    @Override
    public Caller caller() {
        return caller;
    }

    @Override
    public InputStream body() throws IOException {
        return body(limits.maxBodySize().bytes());
    }

    @Override
    public InputStream body(long maxBytes) throws IOException {
        checkState(!bodyTaken, "the body can be read only once");
        bodyTaken = true;
        if (exchange.bodyLength() > maxBytes) {
            throw tooLarge(maxBytes);
        }
        return new Body(maxBytes);
    }

    @Override
    public <T> T json(Class<T> type) throws IOException {
        return Json.read(body().readAllBytes(), type);
    }

    @Override
    public void close() {
        closed = true;
    }

    private static HttpException tooLarge(long maxBytes) {
        String limit = maxBytes > 0 && maxBytes % (1 << 20) == 0 ? (maxBytes >> 20) + "MB" : maxBytes + " bytes";
        return new HttpException(413, "the body is larger than " + limit);
    }

    private final class Body extends InputStream {
        private final long maxBytes;
        private long bytesRead;
        private long nanosWaited;
        private @Nullable HttpException failure;

        Body(long maxBytes) {
            this.maxBytes = maxBytes;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            checkState(!closed, "the handler has returned");
            if (failure != null) {
                throw failure;
            }
            try {
                return length == 0 ? 0 : readWithinLimits(into, offset, length);
            } catch (HttpException e) {
                failure = e;
                throw e;
            }
        }

        private int readWithinLimits(byte[] into, int offset, int length) throws HttpException {
            long start = System.nanoTime();
            int count = exchange.readBlocking(into, offset, length);
            // Only time spent waiting counts against the client, not the handler's own work between reads.
            nanosWaited += System.nanoTime() - start;
            bytesRead += Math.max(0, count);
            if (bytesRead > maxBytes) {
                throw tooLarge(maxBytes);
            }
            double secondsOverdue = (nanosWaited - limits.timeout().toNanos()) / 1e9;
            if (count > 0 && secondsOverdue * MIN_BYTES_PER_SECOND > bytesRead) {
                throw new HttpException(408, "the body arrives too slowly");
            }
            return count;
        }
    }
}
