package dev.wdproxy.plugin.replica;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.sample.RawClient;
import dev.wdproxy.testkit.sample.SampleMetastore;
import dev.wdproxy.testkit.sample.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sends every method with every field set, and looks at which reach the replica. */
class EveryMethodTest {
    private static final Samples PLAIN = new Samples("sales", "t");

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().server("allow-secret-calls: true");

    final SampleMetastore writer = proxy.closeLater(new SampleMetastore(PLAIN));
    final SampleMetastore replica = proxy.closeLater(new SampleMetastore(PLAIN));

    private RawClient client(String maxLag) throws Exception {
        return proxy.primary(
                        "a",
                        writer.uri(),
                        "access-control-type: READ_AND_WRITE_AND_CREATE",
                        "read-only-remote-meta-store-uris: " + replica.uri(),
                        "latency: 50000",
                        "read-replica: {max-lag: " + maxLag + "}")
                .rawClient();
    }

    private List<Operation> reachingReplica(RawClient client, Samples samples, Predicate<Operation> sent)
            throws Exception {
        List<Operation> arrived = new ArrayList<>();
        for (Operation operation : Operations.all()) {
            if (operation.kind() != Kind.SESSION && !operation.is(Trait.ONEWAY) && sent.test(operation)) {
                client.call(operation.name(), samples.arguments(operation));
                replica.takeCalls().forEach(call -> arrived.add(call.operation()));
            }
        }
        return arrived;
    }

    @Test
    void onlyReadsOfTheCatalogReachItWhateverTheyAreCalled() throws Exception {
        List<Operation> arrived = reachingReplica(client("0s"), PLAIN, operation -> true);

        assertThat(arrived)
                .allMatch(operation ->
                        operation.kind() == Kind.READ && !operation.result().contains(Table.class))
                .extracting(Operation::name)
                .contains("fetch_partition_names_req", "get_partitions_by_expr", "get_aggr_stats_for", "get_databases")
                .noneMatch(name -> name.matches(
                        "(?i).*(txn|lock|notification|event|write_id|compact|token|master_key|privilege|role).*"));
    }

    @Test
    void nothingAboutATableWithAMetadataLocationReachesIt() throws Exception {
        writer.answer(new Samples("sales", "t", "metadata_location")::result);

        assertThat(reachingReplica(client("0s"), PLAIN, operation -> true).stream()
                        .map(Operation::action)
                        .distinct())
                .containsExactlyInAnyOrder(
                        Action.GET_CATALOG,
                        Action.GET_CATALOGS,
                        Action.GET_DATABASE,
                        Action.LIST_DATABASES,
                        Action.LIST_TABLES,
                        Action.GET_TABLE_META,
                        Action.GET_FUNCTION,
                        Action.LIST_FUNCTIONS,
                        Action.GET_ALL_FUNCTIONS);
    }

    @Test
    void afterAnyWriteNoReadOfWhatItNamesReachesIt() throws Exception {
        RawClient client = client("1h");
        Predicate<Operation> reads = operation -> operation.kind() == Kind.READ;
        List<Action> probes = List.of(Action.GET_PARTITION, Action.LIST_TABLES, Action.LIST_DATABASES);
        for (Operation write : Operations.all()) {
            if (write.kind() == Kind.WRITE && write.arguments().leadsToNames()) {
                Samples samples = new Samples("db" + write.index(), "t");
                client.call(write.name(), samples.arguments(write));

                assertThat(reachingReplica(client, samples, operation -> probes.contains(operation.action())))
                        .as(write.name())
                        .isEmpty();
            }
        }
        client.call("alter_table", PLAIN.arguments(Operations.named("alter_table")));
        assertThat(reachingReplica(client, PLAIN, reads)).isEmpty();
        assertThat(reachingReplica(client, new Samples("other", "t"), reads)).isNotEmpty();
    }

    @Test
    void aWriteThatNamesNothingHoldsEveryReadUnlessNoReadCanShowIt() throws Exception {
        RawClient client = client("1h");
        Predicate<Operation> reads = operation -> operation.kind() == Kind.READ;
        List<Operation> before = reachingReplica(client, PLAIN, reads);

        for (String method : List.of("get_delegation_token", "scheduled_query_poll", "open_txns", "heartbeat")) {
            client.call(method, PLAIN.arguments(Operations.named(method)));
        }
        assertThat(reachingReplica(client, PLAIN, reads)).isNotEmpty().isEqualTo(before);

        client.call("drop_catalog", PLAIN.arguments(Operations.named("drop_catalog")));
        assertThat(reachingReplica(client, PLAIN, reads)).isEmpty();
    }
}
