package dev.wdproxy.runtime.http;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import dev.wdproxy.runtime.admin.Responses;
import dev.wdproxy.spi.http.Response;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A response as a handler builds it. Nothing is sent until the handler returns, or its stream fills or is flushed. So
 * until then a failure can still become an error response.
 */
final class HandlerResponse implements Response, AutoCloseable {
    /** Also the most that is written at once, since Java copies each write into a direct buffer that its thread keeps. */
    private static final int BUFFER_SIZE = 32 * 1024;

    private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");
    private static final Pattern HEADER_VALUE = Pattern.compile("[^\r\n\0]*");
    private static final Set<String> OUR_HEADERS = Set.of("content-length", "transfer-encoding");

    private final HttpExchange exchange;
    private final List<Map.Entry<String, String>> headers = new ArrayList<>();
    private int status = 200;

    /** What has yet to be sent, from 0 to the position. Null until the body is started. */
    private @Nullable ByteBuffer unsent;

    private volatile boolean closed;

    HandlerResponse(HttpExchange exchange) {
        this.exchange = exchange;
    }

    @Override
    public Response status(int code) {
        requireNoBody();
        checkArgument(code >= 200 && code <= 599, "%s is not a final status", code);
        status = code;
        return this;
    }

    @Override
    public Response header(String name, String value) {
        requireNoBody();
        checkArgument(HEADER_NAME.matcher(name).matches(), "a header's name has an illegal character");
        checkArgument(HEADER_VALUE.matcher(value).matches(), "the header %s has a line break", name);
        if (!OUR_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
            headers.add(Map.entry(name, value));
        }
        return this;
    }

    @Override
    public void json(Object value) throws IOException {
        send(Responses.JSON, Json.write(value));
    }

    @Override
    public void send(String contentType, byte[] body) {
        startBody(contentType, ByteBuffer.wrap(body).position(body.length));
    }

    @Override
    public OutputStream stream(String contentType) {
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_SIZE);
        startBody(contentType, buffer);
        return new Body(buffer);
    }

    private void startBody(String contentType, ByteBuffer buffer) {
        requireNoBody();
        headers.removeIf(header -> header.getKey().equalsIgnoreCase("Content-Type"));
        header("Content-Type", contentType);
        unsent = buffer;
    }

    private void requireNoBody() {
        checkState(unsent == null && !closed, "the body has been started");
    }

    /** Sends the rest, and ends the exchange. */
    void finish() throws IOException {
        closed = true;
        transmit(unsent != null ? unsent : ByteBuffer.allocate(0), true);
        exchange.complete();
    }

    private void transmit(ByteBuffer buffer, boolean last) throws IOException {
        int length = buffer.position();
        if (!exchange.hasBegun()) {
            headers.forEach(header -> exchange.addHeader(header.getKey(), header.getValue()));
            exchange.begin(status, last ? length : -1);
        }
        int sent = 0;
        do {
            int count = Math.min(BUFFER_SIZE, length - sent);
            exchange.writeBlocking(buffer.slice(sent, count), last && sent + count == length);
            sent += count;
        } while (sent < length);
        buffer.clear();
    }

    /** Cuts off a thread that the handler has left writing: the connection may be serving another request by now. */
    @Override
    public void close() {
        closed = true;
    }

    private final class Body extends OutputStream {
        private final ByteBuffer buffer;

        Body(ByteBuffer buffer) {
            this.buffer = buffer;
        }

        @Override
        public void write(int value) throws IOException {
            makeRoom();
            buffer.put((byte) value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            Objects.checkFromIndexSize(offset, length, bytes.length);
            int done = 0;
            while (done < length) {
                makeRoom();
                int count = Math.min(buffer.remaining(), length - done);
                buffer.put(bytes, offset + done, count);
                done += count;
            }
        }

        private void makeRoom() throws IOException {
            if (closed || !buffer.hasRemaining()) {
                flush();
            }
        }

        @Override
        public void flush() throws IOException {
            checkState(!closed, "the handler has returned");
            transmit(buffer, false);
        }
    }
}
