package dev.wdproxy.runtime.generation;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.backend.Backend;
import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.runtime.chain.Pipeline;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.config.Section;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.service.ServiceRegistration;
import dev.wdproxy.runtime.state.PluginState;
import dev.wdproxy.runtime.task.RepeatingTask;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Rejection;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.http.Authentication;
import dev.wdproxy.spi.http.WebPort;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import org.apache.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The chain, the backends and the plugins' resources that were built from one version of the configuration. */
public final class Generation implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Generation.class);
    private static final Duration SWEEP_PAUSE = Duration.ofMillis(250);

    private final Scheduler scheduler;
    private final PluginState state;
    private final Registry registry;
    private final RepeatingTask sweeper;
    private boolean readsOnly;

    Generation(Registry registry, Scheduler scheduler, PluginState state) {
        this.registry = registry;
        this.scheduler = scheduler;
        this.state = state;
        sweeper = scheduler.repeating("wd", () -> registry.backends.forEach(Backend::sweep));
    }

    Backend backendOf(ByteCall call) {
        // A write that is being checked is never sent, but its guards may ask what its server can do.
        if ((readsOnly || call.exchange().isCheck()) && call.operation().kind() != Kind.READ && !call.isCheck()) {
            throw new IllegalStateException("a dry run or a check sends only reads, not " + call.operation());
        }
        return call.destination().endpoint() instanceof Backend chosen
                ? chosen
                : requireNonNull(registry.mainBackends.get(call.destination().metastore()));
    }

    /** Runs the plugins' start hooks. If that fails, whatever did start is closed. */
    public void start() {
        try {
            if (registry.usesState) {
                state.requireWritable();
            }
            for (Registry.Hook hook : registry.startHooks) {
                boolean unused = registry.run(hook);
                registry.configuration.problems().throwIfAny();
            }
            registry.backends.forEach(Backend::applyLimits);
            sweeper.start(SWEEP_PAUSE, SWEEP_PAUSE);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Passes a rejected message to the plugins' rejection observers. */
    public void report(Rejection rejection) {
        for (Function<Rejection, Registry.Hook> observer : registry.rejectionHooks) {
            Registry.Hook hook = observer.apply(rejection);
            try {
                hook.run();
            } catch (Exception | LinkageError e) {
                LOG.error(
                        "Plugin '{}' failed while observing a rejected call",
                        hook.owner().name(),
                        e);
            }
        }
    }

    /** In place of {@link #start}. From here on nothing but reads reaches a metastore, whatever a plugin tries. */
    public IdleChain idle(Entrance entrance) {
        readsOnly = true;
        return new IdleChain(this, registry, entrance, scheduler.workers());
    }

    public TransportLayers transports() {
        return registry.transports;
    }

    public Pipeline pipeline() {
        return requireNonNull(registry.pipeline);
    }

    public List<MetastoreEntry> metastores() {
        return registry.metastores;
    }

    public Section serverSection() {
        return registry.configuration.root();
    }

    /** The keys that were accepted and have no effect. */
    public Set<String> ignoredKeys() {
        return registry.ignoredKeys;
    }

    /** Whether a plugin opens a metastore's connections. */
    public boolean isTunnelled(Metastore metastore) {
        return registry.transports.dialers.containsKey(metastore);
    }

    /** The plugins that have a path on an HTTP port. */
    public Set<String> serving() {
        return Stream.concat(
                        registry.routes.values().stream().map(RegisteredRoute::owner),
                        registry.http.entries.stream().map(HttpHandlers.Entry::owner))
                .map(Link.Owner::name)
                .collect(Collectors.toUnmodifiableSet());
    }

    public HttpHandlers http() {
        return registry.http;
    }

    public Set<String> writePolicies() {
        return Set.copyOf(registry.writePolicies);
    }

    public boolean publishes(String plugin) {
        return registry.publications.publishers.contains(plugin);
    }

    /** Whether a plugin has registered a user check, which shows that access depends on the user. */
    public boolean checksUsers() {
        return registry.publications.has(Publications.USER_CHECKS);
    }

    /** The services that plugins have registered, by plugin name, in plugin order. */
    public Map<String, ServiceRegistration> services() {
        return registry.services;
    }

    /** Where an HTTP port gets its TLS; empty if it is to have none. */
    public Optional<Supplier<SSLEngine>> https(WebPort port) {
        return Optional.ofNullable(registry.https.get(port)).map(Registry.Owned::code);
    }

    /** The same for a plugin's own port, by the key under which it is configured. */
    public Optional<Supplier<SSLEngine>> tls(String key) {
        return registry.portTls.of(key);
    }

    /** {@link #tls} of every plugin's port, whether a handler or a service listens there. */
    public Map<String, Optional<Supplier<SSLEngine>>> pluginTls() {
        return Map.copyOf(registry.portTls.engines);
    }

    public Authentication authentication() {
        return registry.authenticators;
    }

    public Optional<RegisteredRoute> route(String path) {
        return Optional.ofNullable(registry.routes.get(path));
    }

    /** Asks the server that a routed call would reach. */
    public HiveVersion askVersion(ByteCall call) throws TException {
        return backendOf(call).askAbilities(call).version();
    }

    /** Sends a routed call past every plugin. */
    public Reply sendDirectly(ByteCall call) throws TException {
        return backendOf(call).send(call);
    }

    @Override
    public void close() {
        sweeper.close();
        registry.gauges.clear();
        registry.backends.forEach(Backend::close);
        List<Registry.Hook> hooks;
        synchronized (registry.closeHooks) {
            hooks = new ArrayList<>(registry.closeHooks);
            registry.closeHooks.clear();
        }
        for (int i = hooks.size() - 1; i >= 0; i--) {
            try {
                hooks.get(i).run();
            } catch (OutOfMemoryError e) {
                throw e;
            } catch (Exception | Error e) {
                LOG.warn("Plugin '{}' failed to close", hooks.get(i).owner().name(), e);
            }
        }
    }
}
