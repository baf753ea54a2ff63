package dev.wdproxy.spi.http;

import java.io.IOException;
import org.apache.thrift.TException;

/**
 * Answers HTTP requests of any method under a path prefix. Plugins implement it and register it with
 * {@link HttpPort#handle}. Many threads call it at once, and it may block.
 *
 * <pre>{@code
 * context.httpPort().handle("/whoami", (request, response) -> response.json(request.caller().user()));
 * }</pre>
 *
 * <p>The chain that registered the handler stays open until the handler returns, even across a reload.
 */
@FunctionalInterface
public interface Handler {
    /**
     * Answers one request. The response ends when this returns; if nothing was written, its body is empty.
     *
     * <p>These exceptions become a JSON error that includes their message:
     *
     * <ul>
     *   <li>{@link HttpException}: its status
     *   <li>a call that wd refused: 403
     *   <li>Hive's exceptions for a missing object: 404
     *   <li>Hive's {@code AlreadyExistsException}: 409
     *   <li>Hive's exceptions for an invalid object, operation or input: 400
     *   <li>a metastore that is unavailable: 503, or 502 if a write may have been applied
     * </ul>
     *
     * <p>Any other exception gives 500 with no details, and is logged with the plugin's name. If part of the response
     * has already been sent, any exception aborts the connection, so that the client cannot mistake that part for the
     * whole.
     */
    void handle(Request request, Response response) throws IOException, InterruptedException, TException;
}
