package dev.wdproxy.runtime.http;

import dev.wdproxy.runtime.config.HttpLimits;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;

/** Sets up HTTP/1.1 on each accepted connection, over TLS if the port has it. */
final class ConnectionSetup extends HttpConnectionFactory {
    private final Optional<Supplier<SSLEngine>> engines;

    ConnectionSetup(Optional<Supplier<SSLEngine>> engines, HttpLimits limits) {
        super(configuration(limits));
        this.engines = engines;
    }

    private static HttpConfiguration configuration(HttpLimits limits) {
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize((int) limits.maxHeaderSize().bytes());
        // Jetty's checks guard its own decoding, and refuse %2F and %1F. RequestTarget reads the raw path instead.
        http.setUriCompliance(UriCompliance.UNSAFE);
        http.setHeaderCacheSize(0);
        http.setHeaderCacheCaseSensitive(true);
        // Jetty would swallow an OutOfMemoryError for a direct buffer. The JVM itself exits on one for the heap.
        http.setUseInputDirectByteBuffers(false);
        http.setUseOutputDirectByteBuffers(false);
        return http;
    }

    @Override
    public Connection newConnection(Connector connector, EndPoint socket) {
        if (engines.isEmpty()) {
            return http(connector, socket, () -> false);
        }
        // Not through Jetty's SslContextFactory, which would reset the engine's protocols, ciphers and client-auth.
        SSLEngine engine = engines.get().get();
        engine.setUseClientMode(false);
        SslConnection tls =
                new SslConnection(connector.getByteBufferPool(), connector.getExecutor(), null, socket, engine);
        ClientAuth asked = ClientAuth.of(engine);
        BooleanSupplier isOutdated = () -> ClientAuth.of(engines.get().get()) != asked;
        tls.getSslEndPoint().setConnection(http(connector, tls.getSslEndPoint(), isOutdated));
        return configure(tls, connector, socket);
    }

    private Connection http(Connector connector, EndPoint endPoint, BooleanSupplier isOutdated) {
        return configure(
                new LimitedConnection(getHttpConfiguration(), connector, endPoint, isOutdated), connector, endPoint);
    }

    private enum ClientAuth {
        NONE,
        WANT,
        NEED;

        static ClientAuth of(SSLEngine engine) {
            if (engine.getNeedClientAuth()) {
                return NEED;
            }
            return engine.getWantClientAuth() ? WANT : NONE;
        }
    }
}
