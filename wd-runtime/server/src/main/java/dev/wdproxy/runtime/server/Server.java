package dev.wdproxy.runtime.server;

import com.google.inject.Guice;
import com.google.inject.Inject;
import dev.wdproxy.runtime.Kernel;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.admin.HttpPort;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.listener.Listener;
import dev.wdproxy.spi.Plugin;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;

/** A kernel with its ports, which follows edits of its files. Safe on any thread. */
public final class Server implements AutoCloseable {
    private final Kernel kernel;
    private final LoggingSetup logging;
    private final ChangeWatcher watcher;
    private final Listener listener;
    private final HttpPort http;

    @Inject
    Server(Kernel kernel, LoggingSetup logging, ChangeWatcher watcher, Listener listener, HttpPort http) {
        this.kernel = kernel;
        this.logging = logging;
        this.watcher = watcher;
        this.listener = listener;
        this.http = http;
    }

    /**
     * Starts the chain, with no port open.
     *
     * @param home where {@code state} is, unless {@code state-dir} says otherwise
     * @throws ConfigurationException with every mistake that was found
     */
    public static Server start(Sources sources, List<Plugin> plugins, Path home) {
        Server server = Guice.createInjector(new ServerModule(new Kernel(sources, plugins, home)))
                .getInstance(Server.class);
        try {
            server.logging.start();
            server.kernel.start();
            server.watcher.start();
            return server;
        } catch (RuntimeException | Error e) {
            server.close();
            throw e;
        }
    }

    /** The chain, as a program that embeds it sees it. */
    public Proxy proxy() {
        return new Proxy(kernel, this::close);
    }

    /** Opens the Thrift port, and returns its address. */
    public InetSocketAddress listen() {
        return listener.start();
    }

    /** Opens the HTTP port and starts status polling, unless that is done. Returns its addresses: none if it is off. */
    public List<InetSocketAddress> listenHttp() {
        return http.start();
    }

    /** Whether the operator wants the start and the stop announced on standard error too. */
    public boolean isVerbose() {
        return kernel.admin().verbose();
    }

    /** Stops accepting, lets calls in flight finish, and closes the plugins and the pools. */
    @Override
    public synchronized void close() {
        watcher.close();
        listener.close();
        http.close();
        logging.close();
        kernel.close();
    }
}
