package dev.wdproxy.runtime.admin;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.spi.http.WebPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.apache.thrift.TException;

/** Makes the JDK's server for a port: with TLS if a plugin provides it at that moment. */
final class HttpServers {
    private HttpServers() {}

    static HttpServer create(WebPort port, InetSocketAddress address, Generations generations) throws IOException {
        Optional<Supplier<SSLEngine>> first;
        try {
            first = generations.with(generation -> generation.https(port));
        } catch (TException e) {
            throw new IOException(e.getMessage(), e);
        }
        if (first.isEmpty()) {
            return HttpServer.create(address, 0);
        }
        AtomicReference<Supplier<SSLEngine>> latest = new AtomicReference<>(first.get());
        return Engines.serve(address, () -> {
            try {
                generations.with(generation -> generation.https(port)).ifPresent(latest::set);
            } catch (TException e) {
                throw new IllegalStateException(e.getMessage(), e);
            }
            return requireNonNull(latest.get()).get();
        });
    }

    /** The server keeps one context for life, and asks it only for engines. This one passes the question on. */
    private static final class Engines extends SSLContextSpi {
        private final Supplier<SSLEngine> engines;

        private Engines(Supplier<SSLEngine> engines) {
            this.engines = engines;
        }

        static HttpServer serve(InetSocketAddress address, Supplier<SSLEngine> engines) throws IOException {
            HttpsServer server = HttpsServer.create(address, 0);
            server.setHttpsConfigurator(new HttpsConfigurator(new SSLContext(new Engines(engines), null, "TLS") {}) {
                /** Whatever this leaves out, the server resets on the engine. */
                @Override
                public void configure(HttpsParameters parameters) {
                    parameters.setSSLParameters(engines.get().getSSLParameters());
                }
            });
            return server;
        }

        @Override
        protected SSLEngine engineCreateSSLEngine() {
            return engines.get();
        }

        @Override
        protected SSLEngine engineCreateSSLEngine(String host, int port) {
            return engines.get();
        }

        @Override
        protected void engineInit(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {
            throw new UnsupportedOperationException();
        }

        @Override
        protected SSLSocketFactory engineGetSocketFactory() {
            throw new UnsupportedOperationException();
        }

        @Override
        protected SSLServerSocketFactory engineGetServerSocketFactory() {
            throw new UnsupportedOperationException();
        }

        @Override
        protected SSLSessionContext engineGetServerSessionContext() {
            throw new UnsupportedOperationException();
        }

        @Override
        protected SSLSessionContext engineGetClientSessionContext() {
            throw new UnsupportedOperationException();
        }
    }
}
