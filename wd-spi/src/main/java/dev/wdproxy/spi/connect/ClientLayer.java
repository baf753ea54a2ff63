package dev.wdproxy.spi.connect;

import dev.wdproxy.spi.Caller;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Supplier;

/**
 * A transport layer, such as TLS or SASL, for every connection to the Thrift port. Plugins implement it, and many
 * threads call it at once.
 */
@FunctionalInterface
public interface ClientLayer {
    /**
     * Performs the handshake with a client. It runs on that client's own thread, after the first byte has arrived. The
     * runtime closes the socket if all layers together take longer than {@code clients.handshake-timeout}.
     *
     * @throws IOException to refuse the client. The runtime logs the message as one line, so it should name the cause
     */
    Client accept(Client below) throws IOException;

    /**
     * A client's connection, as one layer passes it to the next. One thread at a time uses it, for as long as the
     * connection lasts, which may be longer than the chain that accepted it. It is never closed, so it must hold no
     * resource but memory.
     *
     * @param input its {@code available()} must be above 0 if, and only if, this layer or a lower one has buffered
     *     bytes of a further message
     * @param output is flushed once for each call, after the reply if there is one
     * @param caller is called after the start of each call has been read. If it returns a different caller than before,
     *     a new session starts
     */
    record Client(InputStream input, OutputStream output, Supplier<Caller> caller) {}

    /** Thrown by a layer's stream to refuse a client after the handshake. It is logged like a failed handshake. */
    final class RefusedException extends IOException {
        public RefusedException(String reason) {
            super(reason);
        }
    }
}
