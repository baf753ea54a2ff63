package dev.wdproxy.spi.command;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests, with the {@code admin-token}, to the running wd's HTTP port. It follows no redirect and uses no proxy.
 * The runtime implements it. Use it from one thread, until the command returns.
 *
 * <p>Failures are {@link CommandException}s whose messages are meant for the operator, so let them pass.
 *
 * <p>JSON maps to records, maps, lists, strings, numbers, booleans and enums. Use null, not {@code Optional}, for a
 * missing value.
 */
public interface AdminClient {
    /** Sends a GET. See {@link #send}. */
    default Answer get(String path) throws IOException, InterruptedException {
        return send("GET", path, null);
    }

    /**
     * Sends a request, and waits up to two minutes for its answer to begin. A handler that takes longer should stream.
     *
     * @param path starts with a slash, and may have a query. Percent-encode what a user has typed
     * @param json the body: a record, map or list, which is sent as JSON; or null for none
     * @throws CommandException if wd cannot be reached, or answers with a status other than 2xx
     */
    Answer send(String method, String path, @Nullable Object json) throws IOException, InterruptedException;

    /** The body of a successful answer. Read it once. If it is cut short, each method throws. */
    interface Answer {
        /** Reads all of it as UTF-8. */
        String text() throws IOException;

        /** Reads it as JSON, into a record, map or list. Unknown fields are ignored. */
        <T> T json(Class<T> type) throws IOException;

        /** Passes on each line as it arrives, until the handler returns. There is no time limit. */
        void lines(Consumer<String> each) throws IOException;
    }
}
