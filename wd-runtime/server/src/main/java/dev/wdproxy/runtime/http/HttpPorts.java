package dev.wdproxy.runtime.http;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.lifecycle.Part;
import jakarta.inject.Inject;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens the main port, the management port and the plugins' ports. If there are none, Jetty is never loaded. */
public final class HttpPorts implements Part {
    private static final Logger LOG = LoggerFactory.getLogger(HttpPorts.class);

    private final ServerSettings server;
    private final AdminSettings admin;
    private final Generations generations;
    private final RequestDispatcher dispatcher;
    private @Nullable JettyServer jetty;
    private volatile Map<String, InetSocketAddress> bound = Map.of();

    @Inject
    HttpPorts(ServerSettings server, AdminSettings admin, Generations generations, RequestDispatcher dispatcher) {
        this.server = server;
        this.admin = admin;
        this.generations = generations;
        this.dispatcher = dispatcher;
    }

    @Override
    public synchronized void start() {
        Generation first = generations.peek().orElseThrow();
        List<PortSpec> ports = new ArrayList<>();
        admin.httpPorts()
                .forEach((port, address) ->
                        ports.add(new PortSpec(port.key(), false, address, engines(first, next -> next.https(port)))));
        first.http()
                .ports()
                .forEach((key, port) -> ports.add(
                        new PortSpec(key, true, port.on(server.bindAddress()), engines(first, next -> next.tls(key)))));
        if (!ports.isEmpty()) {
            jetty = new JettyServer(ports, admin.http(), dispatcher);
            bound = jetty.start();
        }
        ports.stream()
                .filter(PortSpec::isPlugins)
                .forEach(port -> LOG.info(
                        "{} serves {} on port {}",
                        port.key(),
                        port.engines().isPresent() ? "HTTPS" : "HTTP",
                        address(port.key()).getPort()));
    }

    /** A port that starts with TLS keeps it, and gets its engines from the newest generation that has any. */
    private Optional<Supplier<SSLEngine>> engines(
            Generation first, Function<Generation, Optional<Supplier<SSLEngine>>> tls) {
        return tls.apply(first).map(AtomicReference::new).map(latest -> () -> {
            generations.peek().flatMap(tls).ifPresent(latest::set);
            return requireNonNull(latest.get()).get();
        });
    }

    /** The addresses of wd's own ports, once they are open: the main one first. */
    public List<InetSocketAddress> addresses() {
        return admin.httpPorts().keySet().stream()
                .map(port -> address(port.key()))
                .toList();
    }

    /** The address of the open port that is configured under a key. */
    public InetSocketAddress address(String key) {
        InetSocketAddress address = bound.get(key);
        if (address == null) {
            throw new IllegalArgumentException("no HTTP port has the key '" + key + "'; there are " + bound.keySet());
        }
        return address;
    }

    @Override
    public void drain(Duration timeout) {
        dispatcher.drain(timeout);
    }

    synchronized void stop() {
        if (jetty != null) {
            jetty.stop();
            jetty = null;
        }
    }
}
