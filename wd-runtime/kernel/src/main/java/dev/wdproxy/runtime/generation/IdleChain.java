package dev.wdproxy.runtime.generation;

import dev.wdproxy.runtime.backend.Backend;
import dev.wdproxy.runtime.backend.ProvidedBackend;
import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.explain.Finding;
import dev.wdproxy.spi.explain.Question;
import dev.wdproxy.spi.naming.Naming;
import dev.wdproxy.spi.naming.Owners;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;

/** What the commands may do with a generation that is not started: read, ask the guards, and ask plugins for findings. */
public final class IdleChain {
    private final Generation generation;
    private final Registry registry;
    private final Entrance entrance;
    private final ExecutorService workers;

    IdleChain(Generation generation, Registry registry, Entrance entrance, ExecutorService workers) {
        this.generation = generation;
        this.registry = registry;
        this.entrance = entrance;
        this.workers = workers;
    }

    public Generation generation() {
        return generation;
    }

    public ExecutorService workers() {
        return workers;
    }

    public Owners owners() {
        return registry.owners;
    }

    public Naming naming(Metastore metastore) {
        return registry.namings.getOrDefault(metastore, new LayeredNaming());
    }

    public boolean usesState() {
        return registry.usesState;
    }

    public List<Link> links() {
        return List.copyOf(registry.links);
    }

    /** Each server of each endpoint. Each gets its own pool, so that failover cannot hide a dead one. */
    public List<Server> servers() {
        List<Server> servers = new ArrayList<>();
        for (Registry.Servers endpoint : List.copyOf(registry.endpoints)) {
            for (MetastoreUris.Address address : endpoint.uris().addresses()) {
                MetastoreUris one = new MetastoreUris(List.of(address));
                servers.add(new Server(
                        endpoint.metastore(),
                        address.toString(),
                        registry.backend(
                                endpoint.metastore(), endpoint.name(), one, registry.backendFactory.withOwnPools())));
            }
        }
        for (ProvidedBackend backend : registry.provided) {
            servers.add(new Server((MetastoreEntry) backend.metastore(), backend.address(), backend));
        }
        servers.sort(Comparator.comparing((Server server) -> registry.metastores.indexOf(server.metastore()))
                .thenComparing(server -> !server.backend().name().equals(Endpoint.MAIN)));
        return servers;
    }

    /** Makes a routed call, with enough time to try each of the metastore's servers. */
    public <T> T call(Caller caller, Metastore metastore, TBase<?, ?> arguments, Mapper<ByteCall, T> use)
            throws TException {
        MetastoreEntry entry = (MetastoreEntry) metastore;
        int servers = entry.uris().map(uris -> uris.addresses().size()).orElse(1);
        Duration timeout = entry.pool().connectTimeout().plus(entry.latency()).multipliedBy(servers + 1L);
        return entrance.call(caller, metastore, timeout, arguments, use);
    }

    public List<Cited> explain(Question question) {
        return ask(registry.explainers, explainer -> explainer.explain(question));
    }

    public List<Cited> survey(Map<Metastore, Set<String>> databases) {
        return ask(registry.surveyors, surveyor -> surveyor.survey(databases));
    }

    public void runCheckHooks() {
        registry.checkHooks.forEach(IdleChain::run);
    }

    /** What has been rejected since the chain was configured. */
    public List<String> mistakes() {
        try {
            registry.configuration.problems().throwIfAny();
            return List.of();
        } catch (ConfigurationException e) {
            return e.problems();
        }
    }

    private static <T> List<Cited> ask(List<Registry.Owned<T>> sources, Function<T, List<Finding>> question) {
        List<Cited> all = new ArrayList<>();
        for (Registry.Owned<T> source : sources) {
            run(new Registry.Hook(source.owner(), () -> {
                for (Finding finding : question.apply(source.code())) {
                    all.add(new Cited(source.owner().name(), finding.topic(), finding.location(), finding.text()));
                }
            }));
        }
        return all;
    }

    private static void run(Registry.Hook hook) {
        try {
            hook.run();
        } catch (Exception | LinkageError e) {
            throw new IllegalStateException("plugin '" + hook.owner().name() + "' failed: " + e, e);
        }
    }

    /** One address of an endpoint. */
    public record Server(MetastoreEntry metastore, String address, Backend backend) {}

    /** A finding, and the plugin that reported it. */
    public record Cited(String plugin, Finding.Topic topic, String location, String text) {}
}
