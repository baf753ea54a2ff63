package dev.wdproxy.spi.connect;

import dev.wdproxy.spi.Caller;
import java.io.IOException;
import java.time.Duration;
import org.apache.thrift.TException;

/**
 * A transport layer, such as TLS or SASL, for every connection to one metastore. Plugins implement it, and many threads
 * call it at once.
 */
@FunctionalInterface
public interface MetastoreLayer {
    /**
     * Opens a connection through the lower layers, and performs the handshake on it. If it opens extra connections on
     * the way, it must close them. The runtime closes all of them at the timeout, or if this method throws.
     *
     * <p>The runtime flushes the returned output once for each call, and closes the connection by closing the
     * underlying socket. The output may dial again, to replace a connection that the server has closed normally.
     *
     * @param caller the connection is used only for callers with this user and proof. wd's own calls have no user
     * @throws IOException if this server cannot be used. The runtime tries the next one, and reports the message to the
     *     client and in the log
     * @throws TException to fail only this call, for example if the user may not be impersonated
     */
    Dialer.Connection open(Dialer below, MetastoreUris.Address address, Duration timeout, Caller caller)
            throws IOException, TException;

    /**
     * True if several calls can be written before the first reply is read, as on a plain socket. Setting up a new
     * connection then takes one round trip, instead of one for each step.
     */
    default boolean allowsPipelining() {
        return false;
    }

    /**
     * Thrown by a layer's stream if the server refused a call without running it, as with HTTP status 401. Only that
     * call fails, with this reason, and only that connection is closed.
     */
    final class RefusedException extends IOException {
        public RefusedException(String reason) {
            super(reason);
        }
    }
}
