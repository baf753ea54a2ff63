package dev.wdproxy.spi.connect;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/**
 * Opens connections to a metastore's servers, instead of plain TCP. Plugins implement it, and many threads call it at
 * once.
 *
 * <p>Connections survive a reload only if the new chain registers the same instances of the dialer and the layers. Use
 * {@code PluginContext.retained} for that.
 */
@FunctionalInterface
public interface Dialer {
    /**
     * Opens one connection within the timeout.
     *
     * @throws IOException if that fails. The runtime tries the next address, and reports the message to the client and
     *     in the log
     */
    Connection dial(MetastoreUris.Address address, Duration timeout) throws IOException;

    /**
     * An open connection. The runtime buffers both streams, and uses them from one thread at a time.
     *
     * @param closer may be called from any thread, and more than once. It must interrupt a blocked read or write
     */
    record Connection(InputStream input, OutputStream output, Closeable closer) {}

    /**
     * An optional interface for a connection's input stream, which saves round trips. Without it, the runtime pings the
     * server before each write, and a call that has timed out no longer counts as in flight. Only the thread that may
     * read the stream calls it.
     */
    interface Watchable {
        /**
         * True if the connection is still open, as far as can be seen without waiting or sending. Return false if
         * unsure.
         */
        boolean isKnownOpen();

        /**
         * Waits until a read would not block, because data has arrived or the connection has ended.
         *
         * @param timeout zero to check without waiting
         * @return false if the timeout passed. The connection must then be unaffected
         */
        boolean await(Duration timeout) throws IOException;
    }
}
