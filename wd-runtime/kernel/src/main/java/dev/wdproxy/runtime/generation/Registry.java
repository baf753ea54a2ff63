package dev.wdproxy.runtime.generation;

import dev.wdproxy.runtime.backend.Backend;
import dev.wdproxy.runtime.backend.BackendFactory;
import dev.wdproxy.runtime.backend.ContextLoader;
import dev.wdproxy.runtime.backend.ProvidedBackend;
import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.runtime.chain.Pipeline;
import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.HiveSettingsSection;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.config.PluginHints;
import dev.wdproxy.runtime.config.Problems;
import dev.wdproxy.runtime.config.Section;
import dev.wdproxy.runtime.service.ServiceRegistration;
import dev.wdproxy.runtime.status.Gauges;
import dev.wdproxy.runtime.task.Task;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Rejection;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.connect.Provider;
import dev.wdproxy.spi.explain.Explainer;
import dev.wdproxy.spi.explain.Surveyor;
import dev.wdproxy.spi.http.WebPort;
import dev.wdproxy.spi.naming.Owners;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all the plugins of one chain have registered. */
final class Registry {
    private static final Logger LOG = LoggerFactory.getLogger(Registry.class);

    final Configuration configuration;
    final BackendFactory backendFactory;
    final Generations generations;
    final List<MetastoreEntry> metastores;
    final List<Link> links = new ArrayList<>();
    final Map<Metastore, LayeredNaming> namings = new ConcurrentHashMap<>();

    /** By plugin, the metastores on which its guards allow every write. */
    final Map<String, Set<Metastore>> unrestricted = new HashMap<>();

    final HiveSettingsSection hive;
    final TransportLayers transports = new TransportLayers();
    final List<Backend> backends = new ArrayList<>();
    final Map<Metastore, Backend> mainBackends = new HashMap<>();
    final List<Servers> endpoints = new ArrayList<>();
    final List<ProvidedBackend> provided = new ArrayList<>();

    /** Each metastore that a plugin dials or answers for, with that plugin's name. */
    final Set<List<Object>> reachedThrough = new HashSet<>();

    /** What each plugin passed to {@code leadsTo} for a metastore. */
    final Map<Metastore, Map<String, String>> places = new HashMap<>();

    /** The provided endpoints that no plugin has asked for. */
    final Set<ProvidedBackend> unused = new HashSet<>();

    final HttpHandlers http = new HttpHandlers();
    final Map<String, RegisteredRoute> routes = new HashMap<>();
    final Map<WebPort, Owned<Supplier<SSLEngine>>> https = new EnumMap<>(WebPort.class);
    final PluginPortTls portTls = new PluginPortTls();
    final Authenticators authenticators = new Authenticators();

    final List<Function<Rejection, Hook>> rejectionHooks = new ArrayList<>();
    final Publications publications = new Publications();
    final Gauges gauges = new Gauges();
    final Map<String, ServiceRegistration> services = new LinkedHashMap<>();
    final List<Owned<Explainer>> explainers = new ArrayList<>();
    final List<Owned<Surveyor>> surveyors = new ArrayList<>();
    final List<Hook> checkHooks = new ArrayList<>();
    final List<Hook> startHooks = new ArrayList<>();
    final List<Hook> closeHooks = new ArrayList<>();

    @Nullable
    String router;

    Owners owners;
    final Set<String> writePolicies = new HashSet<>();
    final Set<Metastore> reachedAsWd = new HashSet<>();
    final Set<String> ignoredKeys = new TreeSet<>();
    boolean usesState;

    /** Set once every plugin is configured; from then on nothing more can be registered. */
    volatile @Nullable Pipeline pipeline;

    Registry(
            Configuration configuration,
            HiveSettingsSection hive,
            List<MetastoreEntry> metastores,
            BackendFactory backendFactory,
            Generations generations) {
        this.generations = generations;
        this.backendFactory = backendFactory;
        this.configuration = configuration;
        this.hive = hive;
        this.metastores = metastores;
        owners = (catalog, name) ->
                metastores.stream().filter(Metastore::isPrimary).findFirst().map(Metastore.class::cast);
    }

    Backend addBackend(MetastoreEntry metastore, String name, MetastoreUris uris) {
        takeProvided(metastore, name).ifPresent(replaced -> {
            provided.remove(replaced);
            backends.remove(replaced);
        });
        Backend backend = backend(metastore, name, uris, backendFactory);
        backends.add(backend);
        endpoints.add(new Servers(metastore, name, uris));
        return backend;
    }

    void provide(MetastoreEntry metastore, String name, Provider provider) {
        if (backends.stream()
                .anyMatch(other ->
                        other.metastore().equals(metastore) && other.name().equals(name))) {
            metastore.section().reject("name", "two plugins would answer for its " + name + " endpoint");
        }
        ProvidedBackend backend = backendFactory.provided(metastore, name, provider);
        backends.add(backend);
        provided.add(backend);
        unused.add(backend);
    }

    Optional<ProvidedBackend> takeProvided(Metastore metastore, String name) {
        Optional<ProvidedBackend> found = provided.stream()
                .filter(backend ->
                        backend.metastore().equals(metastore) && backend.name().equals(name))
                .findFirst();
        found.ifPresent(unused::remove);
        return found;
    }

    /** Picks a metastore's main endpoint once every plugin is configured, and rejects settings that conflict. */
    Optional<Backend> settleEndpoints(MetastoreEntry metastore) {
        Section section = metastore.section();
        Optional<ProvidedBackend> main = takeProvided(metastore, Endpoint.MAIN);
        for (ProvidedBackend backend : unused) {
            if (backend.metastore().equals(metastore)) {
                section.reject(
                        "name",
                        "no plugin sends calls to its " + backend.name() + " endpoint, " + backend.address()
                                + (backend.name().equals(Endpoint.READ_ONLY)
                                        ? PluginHints.install(PluginHints.Feature.READ_ONLY_ENDPOINT)
                                        : ""));
            }
        }
        if (main.isEmpty()) {
            if (section.lacks("remote-meta-store-uris")) {
                section.reject("remote-meta-store-uris", "is required");
            }
            return metastore.uris().map(uris -> addBackend(metastore, Endpoint.MAIN, uris));
        }
        if (metastore.uris().isPresent()) {
            section.reject(
                    "remote-meta-store-uris",
                    "must be left out, since the metastore is " + main.get().address());
        }
        if (transports.dialers.containsKey(metastore)
                && endpoints.stream().noneMatch(servers -> servers.metastore().equals(metastore))) {
            section.reject("name", "no tunnel can lead to " + main.get().address());
        }
        return Optional.of(main.get());
    }

    /** Creates a Thrift backend. Its layers are looked up on first use, since later plugins may add some. */
    Backend backend(MetastoreEntry metastore, String name, MetastoreUris uris, BackendFactory factory) {
        return factory.thrift(
                metastore, name, uris, () -> transports.toward(metastore, reachedAsWd.contains(metastore)));
    }

    /** Runs a step of a plugin's start. Returns false if it failed; the reason is then among the problems. */
    boolean run(Hook hook) {
        Problems problems = configuration.problems();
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

    /** The addresses of one endpoint. */
    record Servers(MetastoreEntry metastore, String name, MetastoreUris uris) {}

    /** Something that a plugin has registered. */
    record Owned<T>(Link.Owner owner, T code) {}

    /** A plugin's code that runs outside any call, with the plugin's context class loader. */
    record Hook(Link.Owner owner, Task code) implements Task {
        @Override
        public void run() throws Exception {
            ContextLoader scope = new ContextLoader(owner.loader());
            try (scope) {
                code.run();
            }
        }
    }
}
