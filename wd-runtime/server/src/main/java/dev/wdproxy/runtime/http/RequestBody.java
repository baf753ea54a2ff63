package dev.wdproxy.runtime.http;

import com.google.common.base.Throwables;
import dev.wdproxy.spi.http.HttpException;
import java.io.IOException;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Blocker;
import org.jspecify.annotations.Nullable;

/**
 * Reads a request's body for a handler, and afterwards skips what is left of it. Closing a connection with unread
 * bytes resets it, and a client that is still sending would lose the response, such as a 401 with its challenge.
 */
final class RequestBody {
    private static final long MAX_SKIPPED = 4 * 1024 * 1024;

    private final Request request;
    private Content.@Nullable Chunk current;
    private boolean started;
    private boolean failed;
    private long received;

    RequestBody(Request request) {
        this.request = request;
    }

    int read(byte[] into, int offset, int length) throws HttpException {
        started = true;
        while (current == null || !(current.hasRemaining() || current.isLast())) {
            release();
            current = awaitChunk();
        }
        return current.hasRemaining() ? current.get(into, offset, length) : -1;
    }

    private Content.Chunk awaitChunk() throws HttpException {
        Throwable failure;
        try {
            Content.Chunk chunk = request.read();
            while (chunk == null) {
                try (Blocker.Runnable available = Blocker.runnable()) {
                    request.demand(available);
                    available.block();
                }
                chunk = request.read();
            }
            if (!Content.Chunk.isFailure(chunk)) {
                received += chunk.remaining();
                return chunk;
            }
            failure = chunk.getFailure();
        } catch (IOException interrupted) {
            failure = interrupted;
        }
        failed = true;
        throw Throwables.getCausalChain(failure).stream().anyMatch(TimeoutException.class::isInstance)
                ? new HttpException(408, "the body arrives too slowly")
                : new HttpException(400, "the body is cut short or malformed");
    }

    /** False if the connection has to close after the response. */
    boolean canBeSkipped() {
        boolean awaitsPermission = !started && request.getHeaders().contains(HttpHeader.EXPECT);
        return !failed && !awaitsPermission && request.getLength() - received <= MAX_SKIPPED;
    }

    /** Does not block. The port's timeout and connection cap end a client that never sends the rest. */
    void skipRest(Runnable then) {
        release();
        if (canBeSkipped()) {
            skipUntil(received + MAX_SKIPPED, then);
        } else {
            then.run();
        }
    }

    private void skipUntil(long limit, Runnable then) {
        Content.Chunk chunk = request.read();
        while (chunk != null) {
            received += chunk.remaining();
            boolean isEnd = chunk.isLast() || Content.Chunk.isFailure(chunk) || received > limit;
            chunk.release();
            if (isEnd) {
                then.run();
                return;
            }
            chunk = request.read();
        }
        request.demand(() -> skipUntil(limit, then));
    }

    void release() {
        if (current != null) {
            current.release();
            current = null;
        }
    }
}
