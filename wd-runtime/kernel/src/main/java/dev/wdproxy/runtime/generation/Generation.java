package dev.wdproxy.runtime.generation;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.backend.Backend;
import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.runtime.chain.NotificationGuard;
import dev.wdproxy.runtime.chain.Pipeline;
import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.DeclaredKey;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.config.Problems;
import dev.wdproxy.runtime.config.Section;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.identity.Users;
import dev.wdproxy.runtime.location.LocationCheck;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.plugin.PluginOrder;
import dev.wdproxy.runtime.state.PluginState;
import dev.wdproxy.runtime.task.RepeatingTask;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Rejection;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.http.WebPort;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.net.ssl.SSLEngine;
import org.apache.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that one reading of the configuration brings to life: the chain, its backends, and the plugins' resources. */
public final class Generation implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Generation.class);
    private static final Duration SWEEP_PAUSE = Duration.ofMillis(250);

    private final Scheduler scheduler;
    private final PluginState state;
    private final Function<Link.Owner, Context> contexts;
    private final Registry registry;
    private final Problems problems;
    private final Map<Metastore, Backend> backends = new HashMap<>();

    private final Set<String> ignoredKeys = new TreeSet<>();
    private final RepeatingTask sweeper;
    private boolean readsOnly;

    Generation(Registry registry, Scheduler scheduler, PluginState state, Function<Link.Owner, Context> contexts) {
        this.registry = registry;
        this.scheduler = scheduler;
        this.state = state;
        this.contexts = contexts;
        problems = registry.configuration.problems();
        sweeper = scheduler.repeating("wd", () -> registry.backends.forEach(Backend::sweep));
    }

    void configure(List<Plugin> plugins, ServerSettings settings, AdminSettings admin) {
        configurePlugins(plugins, settings);
        settleManagementTls(admin);
        connectChain(settings);
    }

    private void configurePlugins(List<Plugin> installed, ServerSettings settings) {
        List<String> names = installed.stream().map(Plugin::name).sorted().toList();
        for (String disabled : settings.disabledPlugins()) {
            if (!names.contains(disabled)) {
                registry.configuration
                        .root()
                        .reject("disabled-plugins", "'" + disabled + "' is not among the installed " + names);
            }
        }
        boolean allKeysAskedFor = true;
        for (Plugin plugin : PluginOrder.of(installed)) {
            if (!settings.disabledPlugins().contains(plugin.name())) {
                registry.configuration.setAsker(plugin.name());
                Link.Owner owner =
                        new Link.Owner(plugin.name(), plugin.getClass().getClassLoader());
                allKeysAskedFor &= run(new Registry.Hook(owner, () -> plugin.configure(contexts.apply(owner))));
            }
        }
        registry.configuration.setAsker(DeclaredKey.RUNTIME);
        if (allKeysAskedFor) {
            registry.hive.requireProtections();
            registry.metastores.forEach(metastore -> metastore.hiveLevel().requireProtections());
            ignoredKeys.addAll(registry.configuration.settleForeignKeys(registry.metastores));
            registry.configuration.reportUnknownKeys();
        }
    }

    private void settleManagementTls(AdminSettings admin) {
        if (!admin.httpPorts().containsKey(WebPort.MANAGEMENT)
                && registry.https.remove(WebPort.MANAGEMENT) != null
                && !serverSection().lacks("management.server.ssl")) {
            serverSection().reject("management.server.ssl", "needs a management.server.port other than server.port");
        }
    }

    private void connectChain(ServerSettings settings) {
        for (MetastoreEntry metastore : registry.metastores) {
            registry.settleEndpoints(metastore).ifPresent(main -> backends.put(metastore, main));
            if (registry.router == null && !metastore.isPrimary()) {
                metastore.section().reject("name", "no plugin routes calls to it; install database-resolver");
            }
        }
        Users users = new Users(settings.userNamePatterns(), serverSection(), registry.hive);
        NotificationGuard notifications = new NotificationGuard(users, guardingNotifications());
        problems.throwIfAny();
        Optional<Metastore> primary = metastores().stream()
                .filter(Metastore::isPrimary)
                .map(Metastore.class::cast)
                .findFirst();
        if (settings.checkLocations()) {
            Context own = contexts.apply(new Link.Owner("locations", getClass().getClassLoader()));
            LocationCheck check =
                    LocationCheck.of(own, this::guards, registry.stacks.dialers::containsKey, scheduler.workers());
            // The first of its stage, so right behind the guards.
            registry.links.add(0, new Link(Stage.SHAPE, null, check::concerns, check));
        }
        registry.pipeline = new Pipeline(
                registry.links,
                this::backendOf,
                primary,
                settings,
                !registry.writePolicies.isEmpty(),
                users,
                notifications,
                scheduler.workers());
    }

    private List<LocationCheck.Guard> guards() {
        return registry.links.stream()
                .filter(link -> link.stage() == Stage.GUARD)
                .map(link -> new LocationCheck.Guard(
                        link.operations(),
                        registry.unrestricted.getOrDefault(
                                requireNonNull(link.owner()).name(), Set.of())))
                .toList();
    }

    private Set<Metastore> guardingNotifications() {
        return registry.metastores.stream()
                .filter(registry.reachedAsWd::contains)
                .filter(metastore -> NotificationGuard.areGuarded(metastore.hiveLevel(), registry.hive))
                .collect(Collectors.toUnmodifiableSet());
    }

    private Backend backendOf(ByteCall call) {
        // A write that is being checked is never sent, but its guards may ask what its server can do.
        if (readsOnly && call.operation().kind() != Kind.READ && !call.route().checkOnly()) {
            throw new IllegalStateException("a chain that is not started sends only reads, not " + call.operation());
        }
        return call.route().endpoint() instanceof Backend chosen
                ? chosen
                : requireNonNull(backends.get(call.route().metastore()));
    }

    /** Runs the plugins' start hooks. If that fails, whatever did start is closed. */
    public void start() {
        try {
            if (registry.usesState) {
                state.requireWritable();
            }
            for (Registry.Hook hook : registry.startHooks) {
                boolean unused = run(hook);
                problems.throwIfAny();
            }
            registry.backends.forEach(Backend::prevail);
            sweeper.start(SWEEP_PAUSE, SWEEP_PAUSE);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns whether it ran to its end; if not, the reason is among the problems. */
    private boolean run(Registry.Hook hook) {
        try {
            hook.run();
            return true;
        } catch (Section.Unreadable alreadyReported) {
            return false;
        } catch (ConfigurationException e) {
            e.problems().forEach(problems::add);
        } catch (OutOfMemoryError e) {
            throw e;
        } catch (Exception | Error e) {
            LOG.error("Plugin '{}' failed to start", hook.owner().name(), e);
            problems.add("plugin '" + hook.owner().name() + "' failed to start: " + e);
        }
        return false;
    }

    /** Tells the plugins that asked to hear of it. */
    public void report(Rejection rejection) {
        for (Function<Rejection, Registry.Hook> observer : registry.rejectionHooks) {
            Registry.Hook hook = observer.apply(rejection);
            try {
                hook.run();
            } catch (Exception | LinkageError e) {
                LOG.error(
                        "Plugin '{}' broke down on hearing of a rejected call",
                        hook.owner().name(),
                        e);
            }
        }
    }

    /** In place of {@link #start}. From here on nothing but reads reaches a metastore, whatever a plugin tries. */
    public IdleChain idle(SpillSpace spill) {
        readsOnly = true;
        return new IdleChain(this, registry, spill, scheduler.workers());
    }

    public TransportLayers stacks() {
        return registry.stacks;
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
        return ignoredKeys;
    }

    /** Whether a plugin opens a metastore's connections. */
    public boolean isTunnelled(Metastore metastore) {
        return registry.stacks.dialers.containsKey(metastore);
    }

    /** The plugins that have a path on the HTTP port. */
    public Set<String> serving() {
        return Set.copyOf(registry.routes.values().stream()
                .map(served -> served.owner().name())
                .toList());
    }

    public Set<String> writePolicies() {
        return Set.copyOf(registry.writePolicies);
    }

    /** Whether a plugin gives rights by user. */
    public boolean checksUsers() {
        return !registry.userChecks.isEmpty();
    }

    /** Where an HTTP port gets its TLS; empty if it is to have none. */
    public Optional<Supplier<SSLEngine>> https(WebPort port) {
        return Optional.ofNullable(registry.https.get(port)).map(Registry.Owned::code);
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
