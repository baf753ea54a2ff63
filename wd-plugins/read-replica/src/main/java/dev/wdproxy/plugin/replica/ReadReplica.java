package dev.wdproxy.plugin.replica;

import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Scope;
import dev.wdproxy.support.call.WriteTracker;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Spares a metastore's writer the reads that its {@code read-only-remote-meta-store-uris} can answer. */
public final class ReadReplica implements Plugin {
    /** The keys in a metastore's entry. */
    public record MetastoreKeys(Optional<MetastoreUris> readOnlyRemoteMetaStoreUris, ReplicaKeys readReplica) {}

    /**
     * The keys under {@code read-replica}.
     *
     * @param maxLag how long after a write the reads that would show it go to the writer
     * @param timeout how long the replica has for a read before the writer is asked
     * @param trustPlainTablesFor how long the writer's word holds that a table is neither Iceberg's nor transactional
     */
    public record ReplicaKeys(
            @Default("30s") Duration maxLag,
            @Default("1m") Duration timeout,
            @Default("0s") Duration trustPlainTablesFor) {
        public ReplicaKeys {
            if (timeout.isZero()) {
                throw new IllegalArgumentException("timeout must be above 0");
            }
            // So what the writer said before a write has expired by the time that reads return to the replica.
            if (trustPlainTablesFor.compareTo(maxLag) > 0) {
                throw new IllegalArgumentException("trust-plain-tables-for cannot be longer than max-lag");
            }
        }
    }

    @Override
    public void configure(PluginContext context) {
        Chains chains = context.retained("chains", Chains.class, Chains::new);
        Map<Metastore, Splitter> splitters = new HashMap<>();
        for (Metastore metastore : context.metastores()) {
            MetastoreKeys keys = context.settings(metastore).read(MetastoreKeys.class);
            keys.readOnlyRemoteMetaStoreUris()
                    .map(uris -> context.addEndpoint(metastore, Endpoint.READ_ONLY, uris))
                    .or(() -> context.providedEndpoint(metastore, Endpoint.READ_ONLY))
                    .ifPresent(replica -> splitters.put(
                            metastore, splitter(context, metastore, replica, keys.readReplica(), chains)));
        }
        chains.add(
                context,
                splitters.keySet().stream().map(Metastore::name).collect(Collectors.toSet()),
                splitters.values().stream()
                        .map(Splitter::maxLag)
                        .max(Duration::compareTo)
                        .orElse(Duration.ZERO));
        if (!splitters.isEmpty()) {
            context.intercept(
                    Stage.CONNECT,
                    operation -> operation.kind() != Kind.READ || operation.scope() != Scope.LIVE,
                    (call, chain) -> {
                        Interceptor splitter = splitters.get(call.metastore().orElseThrow());
                        return splitter == null ? chain.proceed(call) : splitter.intercept(call, chain);
                    });
        }
    }

    private static Splitter splitter(
            PluginContext context, Metastore metastore, Endpoint replica, ReplicaKeys keys, Chains chains) {
        return new Splitter(
                keys.maxLag(),
                context.retained(metastore.name(), WriteTracker.class, () -> new WriteTracker(System::nanoTime)),
                chains.unnotedWrites(metastore.name(), keys.maxLag()),
                new PlainTables(keys.trustPlainTablesFor()),
                new Replica(replica, keys.timeout()),
                context.counter(
                        "replica_reads",
                        "Reads that a replica might answer, by whether it did or why the writer had to",
                        "metastore",
                        "result"));
    }
}
