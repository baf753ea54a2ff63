package dev.wdproxy.plugin.hook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.hooks.Hiding;
import com.example.hooks.Recording;
import com.example.hooks.Relocating;
import com.google.common.primitives.Bytes;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.sample.RawClient;
import dev.wdproxy.testkit.sample.SampleMetastore;
import dev.wdproxy.testkit.sample.Samples;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated calls of every method, so that no variant gets past a hook. */
class EveryReadTest {
    private static final Samples SAMPLES = new Samples("sales", "t");
    private static final String LISTED = "filterDatabases filterTableNames";

    /** What a hook is asked, by action; the variants that return something else than their siblings are by name. */
    private static final Map<String, String> ASKED = Map.ofEntries(
            Map.entry("GET_CATALOG", "filterCatalog"),
            Map.entry("GET_CATALOGS", "filterCatalogs"),
            Map.entry("GET_DATACONNECTORS", "filterDataConnectors"),
            Map.entry("GET_DATABASE", "filterDatabase"),
            Map.entry("LIST_DATABASES", "filterDatabases"),
            Map.entry("get_databases_req", "filterDatabases filterDatabase"),
            Map.entry("GET_TABLE", "filterTable"),
            Map.entry("GET_TABLES", "filterTables"),
            Map.entry("GET_ALL_MATERIALIZED_VIEW_OBJECTS_FOR_REWRITING", "filterTables"),
            Map.entry("GET_MATERIALIZED_VIEWS_FOR_REWRITING", "filterTableNames"),
            Map.entry("LIST_TABLES", "filterTableNames"),
            Map.entry("GET_TABLE_META", "filterTableMetas"),
            Map.entry("GET_PARTITION", LISTED + " filterPartition"),
            Map.entry("GET_PARTITIONS", LISTED + " filterPartitions"),
            Map.entry("get_part_specs_by_filter", LISTED + " filterPartitionSpecs"),
            Map.entry("get_partitions_pspec", LISTED + " filterPartitionSpecs"),
            Map.entry("get_partitions_spec_by_expr", LISTED + " filterPartitionSpecs"),
            Map.entry("get_partitions_with_specs", LISTED + " filterPartitionSpecs"),
            Map.entry("LIST_PARTITION_NAMES", LISTED + " filterPartitionNames"),
            Map.entry("GET_PARTITION_VALUES", LISTED),
            Map.entry("GET_NUM_PARTITIONS_BY_FILTER", LISTED),
            Map.entry("SHOW_COMPACT", LISTED + " filterPartitionNames"),
            Map.entry("GET_LATEST_COMMITTED_COMPACTION_INFO", LISTED + " filterPartitionNames"));

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().plugins(new FilterHook()).server("unguarded: true");

    private final SampleMetastore metastore = proxy.closeLater(new SampleMetastore(SAMPLES));

    private RawClient clientWith(Class<?> hook) throws TException {
        proxy.primary(
                "a",
                metastore.uri(),
                "hive-metastore-filter-hook: " + hook.getName(),
                "configuration-properties: {mount.root: moved/}");
        return proxy.rawClient();
    }

    private static String asked(Operation operation) {
        return ASKED.getOrDefault(
                operation.name(), ASKED.getOrDefault(operation.action().name(), ""));
    }

    @Test
    void eachReadReachesItsMethodOnceAndNoWriteReachesAny() throws Exception {
        RawClient client = clientWith(Recording.class);
        Map<String, String> expected = new TreeMap<>();
        Map<String, String> actual = new TreeMap<>();

        for (Operation operation : Operations.all()) {
            if (operation.kind() == Kind.READ || operation.kind() == Kind.WRITE) {
                Recording.CALLS.clear();
                byte[] result = client.call(operation.name(), SAMPLES.arguments(operation));
                expected.put(operation.name(), asked(operation));
                actual.put(
                        operation.name(),
                        Recording.CALLS.stream()
                                .map(call -> call.replaceFirst(" .*", ""))
                                .collect(joining(" ")));
                if (!asked(operation).isEmpty()) {
                    assertThat(result).as(operation.name()).isEqualTo(SAMPLES.result(operation));
                }
            }
        }

        assertThat(actual).containsExactlyInAnyOrderEntriesOf(expected);
    }

    @Test
    void noFilteredReadShowsAHiddenTable() throws Exception {
        Samples secret = new Samples("sales", "secret");
        metastore.answer(secret::result);
        RawClient client = clientWith(Hiding.class);
        List<Operation> reads = Operations.all().stream()
                .filter(operation -> asked(operation).contains("filterTable"))
                .toList();

        for (Operation operation : reads) {
            try {
                byte[] result = client.call(operation.name(), secret.arguments(operation));
                assertThat(result).as(operation.name()).isNotEqualTo(secret.result(operation));
                assertThat(new String(result, UTF_8)).as(operation.name()).doesNotContain("secret");
            } catch (NoSuchObjectException | MetaException e) {
                assertThat(e).as(operation.name()).hasMessageContaining("sales.secret table not found");
            }
        }

        assertThat(reads).hasSizeGreaterThan(35);
    }

    @ParameterizedTest
    @ValueSource(strings = {"get_table", "get_table_req", "get_table_objects_by_name", "get_table_objects_by_name_req"})
    void unknownFieldsSurviveAHookThatReturnsCopies(String method) throws Exception {
        // Field 999, a string, goes at the end of the table.
        byte[] unknown = {11, 3, (byte) 231, 0, 0, 0, 3, 'n', 'e', 'w'};
        metastore.answer(operation -> {
            byte[] sample = SAMPLES.result(operation);
            if (!operation.result().contains(Table.class)) {
                return sample;
            }
            // Three structs end here, and get_table_req has a boolean after the first.
            int end = sample.length - 3 - (operation.action() == Action.GET_TABLE ? 4 : 0);
            return Bytes.concat(Arrays.copyOf(sample, end), unknown, Arrays.copyOfRange(sample, end, sample.length));
        });

        byte[] result = clientWith(Relocating.class).call(method, SAMPLES.arguments(Operations.named(method)));

        assertThat(result).containsSequence("moved/x".getBytes(UTF_8)).containsSequence(unknown);
    }
}
