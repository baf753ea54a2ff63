package dev.wdproxy.runtime.server;

import com.google.common.base.Throwables;
import com.google.inject.CreationException;
import com.google.inject.Guice;
import com.google.inject.Module;
import com.google.inject.ProvisionException;
import com.google.inject.spi.Message;
import dev.wdproxy.runtime.Kernel;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.http.HttpPorts;
import dev.wdproxy.runtime.lifecycle.Lifecycle;
import dev.wdproxy.runtime.lifecycle.Step;
import dev.wdproxy.runtime.listener.Listener;
import dev.wdproxy.spi.Plugin;
import jakarta.inject.Inject;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;

/**
 * A kernel with its ports, which follows edits of its files. Safe on any thread.
 *
 * <p>A method that starts something first starts whatever comes before it in {@link Step}. If that fails, it closes the
 * server and throws the cause: {@link ConfigurationException} with every mistake that was found, or {@link
 * CancellationException} if another thread has closed the server.
 */
public final class Server implements AutoCloseable {
    private final Kernel kernel;
    private final Lifecycle lifecycle;
    private final Listener listener;
    private final HttpPorts http;
    private volatile boolean httpIsOpen;

    @Inject
    Server(Kernel kernel, Lifecycle lifecycle, Listener listener, HttpPorts http) {
        this.kernel = kernel;
        this.lifecycle = lifecycle;
        this.listener = listener;
        this.http = http;
    }

    /**
     * Wires a server, and starts nothing.
     *
     * @param home where {@code state} is, unless {@code state-dir} says otherwise
     */
    public static Server create(Sources sources, List<Plugin> plugins, Path home) {
        return wire(new KernelModule(new Kernel(sources, plugins, home)), new ServerModule());
    }

    /** Wires a server and starts its chain, with no port open. */
    public static Server start(Sources sources, List<Plugin> plugins, Path home) {
        Server server = create(sources, plugins, home);
        server.lifecycle.startThrough(Step.CHANGE_WATCHER);
        return server;
    }

    static Server wire(Module... modules) {
        try {
            return Guice.createInjector(modules).getInstance(Server.class);
        } catch (CreationException e) {
            throw unwrap(e, e.getErrorMessages());
        } catch (ProvisionException e) {
            throw unwrap(e, e.getErrorMessages());
        }
    }

    /** An operator needs what a constructor threw, not Guice's report. With no such cause, the wiring has a bug. */
    private static RuntimeException unwrap(RuntimeException report, Collection<Message> errors) {
        errors.stream().map(Message::getCause).filter(Objects::nonNull).forEach(Throwables::throwIfUnchecked);
        return report;
    }

    /** The chain, as a program that embeds it sees it. */
    public Proxy proxy() {
        return new Proxy(kernel, this::close);
    }

    /** Opens the Thrift port, unless that is done, and returns its address. */
    public InetSocketAddress listen() {
        lifecycle.startThrough(Step.THRIFT_PORT);
        return listener.address();
    }

    /** Opens the HTTP ports and starts status polling, unless that is done. Returns the addresses: none if HTTP is off. */
    public List<InetSocketAddress> listenHttp() {
        openHttp();
        return http.addresses();
    }

    /** As {@link #listenHttp()}, but returns the address of the port under one key, such as a plugin's. */
    public InetSocketAddress listenHttp(String key) {
        openHttp();
        return http.address(key);
    }

    /** Open ports answer while the server drains, so asking for their addresses then must not fail. */
    private void openHttp() {
        if (!httpIsOpen) {
            lifecycle.startThrough(Step.STATUS_POLLER);
            httpIsOpen = true;
        }
    }

    /** Whether the operator wants the start and the stop announced on standard error too. */
    public boolean isVerbose() {
        return kernel.admin().verbose();
    }

    /** Fails readiness, lets calls and requests in flight finish, and closes the plugins and the pools. */
    @Override
    public void close() {
        lifecycle.close();
    }
}
