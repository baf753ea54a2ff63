package dev.wdproxy.distribution.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.spi.Change;
import dev.wdproxy.spi.Plugin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.GetPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged wd in the 256 MB that the manual says are enough, with work that is far larger as objects. */
@Tag("full")
class SmallHeapIT {
    private static final int TABLES = 200_000;
    private static final int PARTITIONS = 300_000;

    @TempDir
    static Path folder;

    static CannedBackend backend;
    static Installation installation;
    static RunningWd wd;

    @BeforeAll
    static void start() throws Exception {
        backend = CannedBackend.start(5, Duration.ZERO, 0, folder);
        installation = Installation.unpack(folder);
        String classFile = Exhauster.class.getName().replace('.', '/') + ".class";
        Path plugin = Files.createDirectories(installation.home().resolve("plugins/exhauster"));
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(plugin.resolve("exhauster.jar")))) {
            jar.putNextEntry(new JarEntry(classFile));
            Resources.copy(Resources.getResource(classFile), jar);
            jar.putNextEntry(new JarEntry("META-INF/services/" + Plugin.class.getName()));
            jar.write(Exhauster.class.getName().getBytes(UTF_8));
        }
        String federation = """
                primary-meta-store:
                  name: primary
                  remote-meta-store-uris: %s
                federated-meta-stores:
                - name: mapped
                  remote-meta-store-uris: %s
                  mapped-tables: [{database: tables_200000, mapped-tables: ['SHOWN']}]
                  cache: {}
                - name: denied
                  remote-meta-store-uris: %s
                - name: pushed
                  remote-meta-store-uris: %s
                  partition-pushdown: {enabled: true}
                - name: hooked
                  remote-meta-store-uris: %s
                  hive-metastore-filter-hook: org.apache.hadoop.hive.metastore.DefaultMetaStoreFilterHookImpl
                user-policy:
                  trust-set-ugi: true
                  rules:
                  - {allow: [read], users: ['*']}
                  - {deny: [read], users: [denied, hooked], tables: ['HIDDEN']}
                """.formatted(
                        backend.ports().stream().map(Loopback::thriftUri).toArray())
                .replace("SHOWN", ManyTables.SHOWN)
                .replace("HIDDEN", ManyTables.HIDDEN);
        wd = installation.serve(WdConfig.write(folder.resolve("run"), Setup.SERVER_YAML, federation), "-Xmx256m");
    }

    @AfterAll
    static void stop() {
        if (wd != null) {
            wd.close();
        }
        backend.close();
    }

    @AfterEach
    void wdStillServes() throws Exception {
        assertThat(wd.process().log()).doesNotContain("OutOfMemoryError");
        atOnce(1, "alice", client -> Reads.table(client, Catalog.table(Catalog.DATABASE)));
    }

    private static void atOnce(int callers, String user, Change<ThriftClient> work) throws Exception {
        Callable<Boolean> caller = () -> {
            try (ThriftClient client = ThriftClient.connect(wd.port())) {
                client.set_ugi(user, List.of());
                work.apply(client);
                return true;
            }
        };
        assertThat(Parallel.run(Collections.nCopies(callers, caller))).hasSize(callers);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mapped", "denied", "hooked"})
    void eightCallersListMoreTablesThanTheHeapHolds(String metastore) throws Exception {
        atOnce(8, metastore, client -> ManyTables.listGuarded(client, metastore + "_", TABLES));
    }

    @Test
    void pushdownServesHalfOfALargeTable() throws Exception {
        atOnce(2, "alice", client -> Reads.filteredPartitions(client, "pushed_sales", 140_000, PARTITIONS));
    }

    @Test
    void aHookFiltersASpecOfAWholeTable() throws Exception {
        GetPartitionsRequest request = new GetPartitionsRequest();
        request.setDbName("hooked_sales");
        request.setTblName(PartitionBytes.table(PARTITIONS));

        atOnce(1, "alice", client -> {
            List<PartitionSpec> specs =
                    client.get_partitions_with_specs(request).getPartitionSpec();

            assertThat(specs).extracting(PartitionSpec::getDbName).containsOnly("hooked_sales");
            assertThat(specs.stream()
                            .flatMap(spec -> spec.getSharedSDPartitionSpec().getPartitions().stream())
                            .map(partition -> partition.getValues().get(0))
                            .toList())
                    .isEqualTo(IntStream.range(0, PARTITIONS)
                            .mapToObj(Catalog::value)
                            .toList());
        });
    }

    @Test
    void eightCallersReadALargeView() throws Exception {
        Table expected = Catalog.largeView("denied_sales");

        atOnce(8, "alice", client -> {
            String text = client.get_table_req(new GetTableRequest("denied_sales", Catalog.LARGE_VIEW))
                    .getTable()
                    .getViewExpandedText();

            assertThat(text.equals(expected.getViewExpandedText()))
                    .as("%.200s", text)
                    .isTrue();
        });
    }

    @ParameterizedTest
    @CsvSource({"3000000, more than 1000000 names", "900000, one call may use"})
    void aRequestWithTooManyNamesIsRefused(int names, String reason) throws Exception {
        GetTablesRequest request = new GetTablesRequest("mapped_sales");
        request.setTblNames(IntStream.range(0, names).mapToObj(i -> "t" + i).toList());

        atOnce(
                2,
                "alice",
                client -> assertThatThrownBy(() -> client.get_table_objects_by_name_req(request))
                        .isInstanceOf(MetaException.class)
                        .hasMessageContaining(reason));
    }

    @ParameterizedTest
    @ValueSource(strings = {"heap", "thread", "direct"})
    void anyOutOfMemoryErrorEndsTheProcess(String kind) throws Exception {
        WdConfig config = WdConfig.write(
                folder.resolve(kind), Setup.SERVER_YAML, backend.setup().federationYaml());
        try (RunningWd doomed = installation.serve(config, "-Xmx256m", "-XX:TieredStopAtLevel=1");
                ThriftClient client = ThriftClient.connect(doomed.port())) {
            assertThatThrownBy(() -> client.get_database(kind)).isInstanceOf(TTransportException.class);

            assertThat(doomed.process().awaitExit()).isEqualTo(3);
            assertThat(doomed.process().log()).contains("Terminating due to", "OutOfMemoryError");
        }
    }
}
