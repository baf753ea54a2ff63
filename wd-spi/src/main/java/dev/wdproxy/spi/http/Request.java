package dev.wdproxy.spi.http;

import dev.wdproxy.spi.Caller;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * An HTTP request. The runtime implements it. Use it from one thread at a time, and only until the {@link Handler}
 * returns. Its lists and maps are unmodifiable.
 */
public interface Request {
    /** The method, such as {@code POST}. For {@code HEAD}, answer as for {@code GET}: the runtime drops the body. */
    String method();

    /** The whole path as the client sent it, still percent-encoded, without the query. */
    String rawPath();

    /**
     * The decoded segments of the path after the handler's prefix. Under {@code /jobs}, the path {@code /jobs/a%2Fb/log}
     * gives {@code [a/b, log]}. A trailing slash is ignored.
     *
     * <p>No segment is empty, {@code .} or {@code ..}. A segment may contain any other text, including slashes, so do
     * not use one as a file name.
     */
    List<String> segments();

    /** The decoded query parameters, in the order sent. */
    Map<String, List<String>> query();

    /** The first value of a query parameter. */
    default Optional<String> parameter(String name) {
        return query().getOrDefault(name, List.of()).stream().findFirst();
    }

    /** The headers, by name in lower case. */
    Map<String, List<String>> headers();

    /** The first value of a header, whose name may be in any case. */
    default Optional<String> header(String name) {
        return headers().getOrDefault(name.toLowerCase(Locale.ROOT), List.of()).stream()
                .findFirst();
    }

    /** The authenticated user under {@link Access#USER}. Under any other access, it has an address but no user. */
    Caller caller();

    /** The body, limited to the server's {@code http.max-body-size}. See {@link #body(long)}. */
    InputStream body() throws IOException;

    /**
     * The body, as a blocking stream with a limit that you choose. It can be read once.
     *
     * @throws HttpException here or from the stream: 413 if the body exceeds the limit, 408 if the client is too slow,
     *     and 400 if the body is cut short
     */
    InputStream body(long maxBytes) throws IOException;

    /**
     * Reads {@link #body()} as JSON.
     *
     * @param type a record, {@code Map}, {@code List} or {@code String}. A component that the JSON lacks is null, or
     *     zero if it is primitive
     * @throws HttpException with status 400 if the body is not JSON, does not fit the type, or has an unknown field
     */
    <T> T json(Class<T> type) throws IOException;
}
