package dev.wdproxy.runtime.diagnosis;

import dev.wdproxy.runtime.admin.StatusPoller;
import dev.wdproxy.runtime.config.DeclaredKey;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.generation.IdleChain;
import dev.wdproxy.runtime.generation.IdleChain.Cited;
import dev.wdproxy.runtime.generation.IdleChain.Server;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.explain.Finding;
import dev.wdproxy.spi.naming.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_databases_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_args;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** The result of {@code check --connect}: how each server answered, and the plugins' findings about the databases. */
public record Connections(List<Probe> servers, List<Cited> findings) {
    /**
     * How one server answered.
     *
     * @param versionPinned whether {@code hive-version} states the version, so that the server was not asked
     * @param connectMillis for the first call, with the tunnel and the connection
     * @param latencyMillis for the quickest of the calls after it
     */
    public record Probe(
            String metastore,
            String endpoint,
            String address,
            boolean tunnelled,
            @Nullable String version,
            boolean versionPinned,
            @Nullable Double connectMillis,
            @Nullable Double latencyMillis,
            @Nullable String failure) {}

    private static final int ROUNDS = 3;

    public boolean complete() {
        return servers.stream().allMatch(probe -> probe.failure() == null)
                && findings.stream().noneMatch(finding -> finding.topic() == Finding.Topic.UNCHECKED);
    }

    public static Connections of(IdleChain chain) {
        List<Probe> probes = inParallel(chain, chain.servers(), server -> probe(chain, server));
        Map<Metastore, Set<String>> databases = new ConcurrentHashMap<>();
        List<Cited> findings = new ArrayList<>();
        inParallel(chain, chain.generation().metastores(), metastore -> list(chain, metastore, probes, databases))
                .forEach(failure -> failure.ifPresent(findings::add));
        findings.addAll(chain.survey(Map.copyOf(databases)));
        chain.generation().serverSection().configuration().expectedDatabases().stream()
                .filter(rule -> rule.isMissingFrom(databases))
                .forEach(rule -> findings.add(
                        new Cited(rule.plugin(), Finding.Topic.MISSING, rule.location(), rule.complaint())));
        return new Connections(probes, findings);
    }

    private static <T, R> List<R> inParallel(IdleChain chain, List<T> items, Function<T, R> task) {
        return items.stream()
                .map(item -> CompletableFuture.supplyAsync(() -> task.apply(item), chain.workers()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }

    /** Lists a metastore's databases as a plugin's reader would. Returns a finding if that fails. */
    private static Optional<Cited> list(
            IdleChain chain, MetastoreEntry metastore, List<Probe> probes, Map<Metastore, Set<String>> databases) {
        String reason = "none of its servers answers";
        if (probes.stream()
                .anyMatch(probe -> probe.metastore().equals(metastore.name())
                        && probe.endpoint().equals(Endpoint.MAIN)
                        && probe.failure() == null)) {
            try {
                List<Target> listed = chain.call(
                        Caller.INTERNAL,
                        metastore,
                        new get_all_databases_args(),
                        call -> chain.generation().pipeline().read(call).targets());
                databases.put(metastore, listed.stream().map(Target::database).collect(Collectors.toSet()));
                return Optional.empty();
            } catch (TException e) {
                reason = Names.quoted(String.valueOf(e.getMessage()));
            }
        }
        return Optional.of(new Cited(
                DeclaredKey.RUNTIME,
                Finding.Topic.UNCHECKED,
                metastore.section().locate("remote-meta-store-uris"),
                "the databases of metastore '" + metastore.name() + "' are not checked: " + reason));
    }

    private static Probe probe(IdleChain chain, Server server) {
        String version = null;
        Double connect = null;
        Double latency = null;
        String failure = null;
        try {
            connect = time(chain, server);
            version = chain.call(Caller.INTERNAL, server.metastore(), question(), server.backend()::version)
                    .toString();
            double least = Double.MAX_VALUE;
            for (int i = 0; i < ROUNDS; i++) {
                least = Math.min(least, time(chain, server));
            }
            latency = least;
        } catch (TException e) {
            failure = String.valueOf(e.getMessage());
        } finally {
            server.backend().close();
        }
        return new Probe(
                server.metastore().name(),
                server.backend().name(),
                server.address(),
                chain.generation().isTunnelled(server.metastore()),
                version,
                server.metastore().pinnedVersion().isPresent(),
                connect,
                latency,
                failure);
    }

    /** Times one call, in milliseconds. It needs the metastore's database, so it fails if that is down. */
    private static double time(IdleChain chain, Server server) throws TException {
        return chain.call(Caller.INTERNAL, server.metastore(), question(), call -> {
            long start = System.nanoTime();
            try {
                Reply unused = server.backend().send(call);
            } catch (TException e) {
                if (!StatusPoller.isAnAnswer(e)) {
                    throw e;
                }
            }
            return Math.round((System.nanoTime() - start) / 1e4) / 100.0;
        });
    }

    private static TBase<?, ?> question() {
        return new get_database_args("default");
    }
}
