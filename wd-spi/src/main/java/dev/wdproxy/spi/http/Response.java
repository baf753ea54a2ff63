package dev.wdproxy.spi.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;

/**
 * The answer to an HTTP request. Set the status and headers first, then write one body:
 *
 * <pre>{@code
 * response.status(201).header("Location", "/jobs/7").json(Map.of("id", 7));
 * }</pre>
 *
 * <p>The runtime implements it. Use it from one thread at a time, and only until the {@link Handler} returns. Once a
 * body has been started, every method throws {@link IllegalStateException}.
 */
public interface Response {
    /** Sets the status, from 200 to 599. The default is 200. */
    Response status(int status);

    /**
     * Adds a header. The runtime sets {@code Content-Length} and {@code Transfer-Encoding} itself, and ignores yours.
     *
     * @throws IllegalArgumentException if the name is malformed or the value has a line break
     */
    Response header(String name, String value);

    /**
     * Writes a value as JSON. It may be made of records, maps, collections, optionals, strings, numbers, booleans,
     * enums and nulls.
     */
    void json(Object value) throws IOException;

    /** Writes plain text. */
    default void text(String text) throws IOException {
        send("text/plain; charset=utf-8", text.getBytes(UTF_8));
    }

    /** Writes a whole body. */
    void send(String contentType, byte[] body) throws IOException;

    /**
     * Starts a body of any length, as a buffered, blocking stream. A write throws {@link IOException} if the client has
     * gone or is too slow. Closing the stream is optional, and does not end the response: returning from the handler
     * does.
     */
    OutputStream stream(String contentType);
}
