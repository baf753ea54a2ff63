package dev.wdproxy.runtime.http;

import java.util.function.BooleanSupplier;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.internal.HttpConnection;

/**
 * Bounds the heap that an unfinished request holds. Jetty limits only the bytes of a request's head, and has no public
 * hook that runs before the head is complete. Hence this subclass of an internal class.
 */
final class LimitedConnection extends HttpConnection {
    /** Headers and trailers together. A tiny one takes over twenty times its size in heap. */
    private static final int MAX_FIELDS = 100;

    /** Jetty and wd keep several copies of a URL, at up to two bytes a character. */
    private static final int MAX_URL_LENGTH = 8 * 1024;

    /** True once the port's {@code client-auth} differs from that of this connection, whose next request then ends it. */
    private final BooleanSupplier isOutdated;

    LimitedConnection(
            HttpConfiguration configuration, Connector connector, EndPoint endPoint, BooleanSupplier isOutdated) {
        super(configuration, connector, endPoint);
        this.isOutdated = isOutdated;
    }

    @Override
    protected RequestHandler newRequestHandler() {
        return new Limits();
    }

    private final class Limits extends RequestHandler {
        private int fields;

        @Override
        public void startRequest(String method, String url, HttpVersion version) {
            if (url.length() > MAX_URL_LENGTH) {
                throw new HttpException.RuntimeException(HttpStatus.URI_TOO_LONG_414);
            }
            fields = 0;
            super.startRequest(method, url, version);
        }

        @Override
        public void parsedHeader(HttpField field) {
            countField();
            super.parsedHeader(field);
        }

        @Override
        public boolean headerComplete() {
            if (isOutdated.getAsBoolean()) {
                throw new HttpException.RuntimeException(
                        HttpStatus.SERVICE_UNAVAILABLE_503, "client-auth has changed; connect again");
            }
            return super.headerComplete();
        }

        /** Drops the trailer, since no handler can read one. */
        @Override
        public void parsedTrailer(HttpField field) {
            countField();
        }

        private void countField() {
            if (++fields > MAX_FIELDS) {
                throw new HttpException.RuntimeException(HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431);
            }
        }
    }
}
