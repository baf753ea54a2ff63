package dev.wdproxy.runtime.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.runtime.admin.Responses;
import dev.wdproxy.spi.http.HttpException;
import dev.wdproxy.spi.http.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.NetworkChannel;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpHeaderValue;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request and its response, which keeps Jetty's types from the rest of the package. One thread uses it at a time.
 * It ends with one call of {@link #answer}, {@link #complete} or {@link #abort}.
 */
final class HttpExchange {
    private static final Logger LOG = LoggerFactory.getLogger(HttpExchange.class);

    private final Request request;
    private final Response response;
    private final Callback callback;
    private final PortConnector port;
    private final EndPoint endPoint;
    private final EndPoint socket;
    private final Optional<InetAddress> address;
    private final Map<String, List<String>> headers;
    private final RequestBody body;
    private boolean begun;
    private boolean broken;

    HttpExchange(Request request, Response response, Callback callback) {
        this.request = request;
        this.response = response;
        this.callback = callback;
        body = new RequestBody(request);
        port = (PortConnector) request.getConnectionMetaData().getConnector();
        endPoint = request.getConnectionMetaData().getConnection().getEndPoint();
        socket = endPoint instanceof EndPoint.Wrapper tls ? tls.unwrap() : endPoint;
        address = socket.getRemoteSocketAddress() instanceof InetSocketAddress remote
                ? Optional.of(remote.getAddress())
                : Optional.empty();
        Map<String, List<String>> byName = new LinkedHashMap<>();
        for (HttpField field : request.getHeaders()) {
            byName.computeIfAbsent(field.getLowerCaseName(), name -> new ArrayList<>())
                    .add(Objects.toString(field.getValue(), ""));
        }
        byName.replaceAll((name, values) -> List.copyOf(values));
        headers = Collections.unmodifiableMap(byName);
        // A handler may take as long as it needs. A blocked read or write times out regardless.
        request.addIdleTimeoutListener(timeout -> false);
        port.waiting().add(socket, null);
    }

    PortSpec port() {
        return port.spec();
    }

    String method() {
        return request.getMethod();
    }

    String rawPath() {
        return Objects.toString(request.getHttpURI().getPath(), "");
    }

    String rawQuery() {
        return Objects.toString(request.getHttpURI().getQuery(), "");
    }

    /** By name in lower case. */
    Map<String, List<String>> headers() {
        return headers;
    }

    Optional<String> header(String lowerCaseName) {
        return headers.getOrDefault(lowerCaseName, List.of()).stream().findFirst();
    }

    Optional<InetAddress> address() {
        return address;
    }

    /** The client's chain, which TLS has verified; empty if it sent none. */
    List<X509Certificate> certificates() {
        EndPoint.SslSessionData tls = endPoint.getSslSessionData();
        return tls == null || tls.peerCertificates() == null ? List.of() : List.of(tls.peerCertificates());
    }

    /** The length that the client announced, or -1. */
    long bodyLength() {
        return request.getLength();
    }

    /** As {@code InputStream.read}. */
    int readBlocking(byte[] into, int offset, int length) throws HttpException {
        return body.read(into, offset, length);
    }

    /** Runs a task on one of a queue's threads. If the request waits too long, it gets 503 instead. */
    void enqueue(RequestQueue queue, Object client, Runnable task) {
        Turn turn = new Turn(queue, client, task);
        port.waiting().add(socket, turn);
        queue.submit(client, turn);
    }

    void addHeader(String name, String value) {
        response.getHeaders().add(name, value);
    }

    /** Sends a small response without blocking, and ends the exchange. */
    void answer(Route.Response answer) {
        port.waiting().add(socket, null);
        closeUnlessBodyCanBeSkipped();
        write(answer, response, Callback.from(this::complete, callback::failed));
    }

    private void closeUnlessBodyCanBeSkipped() {
        if (!body.canBeSkipped()) {
            response.getHeaders().put(HttpHeader.CONNECTION, HttpHeaderValue.CLOSE);
        }
    }

    static void write(Route.Response answer, Response response, Callback callback) {
        response.setStatus(answer.status());
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, answer.contentType());
        response.getHeaders().put("X-Content-Type-Options", "nosniff");
        response.write(true, ByteBuffer.wrap(answer.body().getBytes(UTF_8)), callback);
    }

    /**
     * Prepares a response that {@link #writeBlocking} then sends.
     *
     * @param length of the body, or -1 if it is streamed
     */
    void begin(int status, long length) {
        begun = true;
        response.setStatus(status);
        response.getHeaders().put("X-Content-Type-Options", "nosniff");
        if (length >= 0) {
            closeUnlessBodyCanBeSkipped();
            response.getHeaders().put(HttpHeader.CONTENT_LENGTH, length);
        } else if (request.getConnectionMetaData().getHttpVersion() == HttpVersion.HTTP_1_1) {
            // Under "Connection: close" Jetty would end the body by closing, so a cut body could pass for a whole one.
            response.getHeaders().put(HttpHeader.TRANSFER_ENCODING, HttpHeaderValue.CHUNKED);
        }
    }

    void writeBlocking(ByteBuffer bytes, boolean last) throws IOException {
        try {
            Content.Sink.write(response, last, bytes);
        } catch (IOException e) {
            broken = true;
            throw e;
        }
    }

    /** True once it is too late to send another response. */
    boolean hasBegun() {
        return begun;
    }

    /** True if a write failed because the client had gone or was too slow. */
    boolean isBroken() {
        return broken;
    }

    void complete() {
        port.waiting().add(socket, null);
        body.skipRest(callback::succeeded);
    }

    /** Resets the connection, which every client reports as a failure. */
    void abort() {
        try {
            if (socket.isOpen() && socket.getTransport() instanceof NetworkChannel channel) {
                channel.setOption(StandardSocketOptions.SO_LINGER, 0);
            }
        } catch (IOException e) {
            LOG.debug("The connection has closed already", e);
        }
        socket.close();
        body.release();
        callback.failed(new Request.Handler.AbortException());
    }

    /** This request's place in a queue. */
    private final class Turn implements Runnable, WaitingConnections.Queued {
        private final RequestQueue queue;
        private final Object client;
        private final Runnable task;

        Turn(RequestQueue queue, Object client, Runnable task) {
            this.queue = queue;
            this.client = client;
            this.task = task;
        }

        @Override
        public void run() {
            if (port.waiting().startServing(socket, this)) {
                task.run();
            }
        }

        @Override
        public void timeOut() {
            queue.cancel(client, this);
            answer(Responses.error(503, "too many requests are being served; this one was not started", rawPath()));
        }

        @Override
        public void abort() {
            queue.cancel(client, this);
            HttpExchange.this.abort();
        }
    }
}
