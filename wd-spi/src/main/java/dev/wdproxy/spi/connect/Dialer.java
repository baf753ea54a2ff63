package dev.wdproxy.spi.connect;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;

/** Opens connections to a metastore's servers, in place of plain TCP. Plugins implement it; many threads call it. */
@FunctionalInterface
public interface Dialer {
    /**
     * Opens one connection, within the timeout.
     *
     * @throws IOException if it cannot; the next address is tried, and the message goes to the client and the log
     */
    Connection dial(MetastoreUris.Address address, Duration timeout) throws IOException;

    /**
     * An open connection. The runtime buffers both streams, and uses them from one thread at a time.
     *
     * @param closer is called from any thread, perhaps twice, and must make a blocked read or write end
     */
    record Connection(InputStream input, OutputStream output, Closeable closer) {}
}
