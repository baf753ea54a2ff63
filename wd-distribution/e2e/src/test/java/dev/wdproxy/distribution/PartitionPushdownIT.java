package dev.wdproxy.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.Tables;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByFilterRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsFilterSpec;
import org.apache.hadoop.hive.metastore.api.GetPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.GetProjectionsSpec;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionFilterMode;
import org.apache.hadoop.hive.metastore.api.PartitionValuesRequest;
import org.apache.hadoop.hive.metastore.api.PartitionWithoutSD;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Holds wd's answers against a real metastore's own. wd gets each filter with a clause that every partition passes and
 * every release refuses, so the answer is really wd's.
 */
@Tag("full")
class PartitionPushdownIT {
    private static final String REFUSED = " and price >= 0";
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final String DB = "default";
    private static final short ALL = -1;
    private static final List<FieldSchema> KEYS = List.of(
            new FieldSchema("s", "string", null),
            new FieldSchema("n", "int", null),
            new FieldSchema("d", "date", null),
            new FieldSchema("price", "decimal(5,2)", null));
    private static final List<String> LEAVES = List.of(
            "s = 'ab'",
            "s = 'a/b'",
            "s != 'ab'",
            "s > 'B'",
            "s = '" + NULL + "'",
            "(s) in ('50%', 'A')",
            "n > 6",
            "10 > n",
            "n = 10",
            "n != 10",
            "n between -3 and 7",
            "n not between 0 and 9",
            "(n) in (-3, 10)",
            "d > '2024-01-01'",
            "d <= 2024-02-29",
            "d between 2023-12-31 and 2024-01-31");

    @ParameterizedTest
    @EnumSource
    void answersAsTheMetastoreWould(HiveRelease release, @TempDir Path folder) throws Exception {
        try (RealMetastore metastore = RealMetastore.start(release, folder.resolve("hive"));
                RunningWd wd = Installation.unpack(folder).serve(config(folder, metastore));
                ThriftClient direct = ThriftClient.connect(metastore.port());
                ThriftClient proxied = ThriftClient.connect(wd.port())) {
            fill(direct);
            assertThatThrownBy(() -> direct.get_partitions_by_filter(DB, "t", "n > 6" + REFUSED, ALL))
                    .isInstanceOf(MetaException.class)
                    .hasMessageContaining("Filtering is supported only");

            for (String filter : filters(release)) {
                List<Partition> expected = direct.get_partitions_by_filter(DB, "t", filter, ALL);
                assertThat(byFilter(proxied, release, filter + REFUSED))
                        .as(filter)
                        .isEqualTo(expected);
                assertThat(proxied.get_num_partitions_by_filter("@hive#" + DB, "t", filter + REFUSED))
                        .as(filter)
                        .isEqualTo(expected.size());
            }
            checkOtherMethods(direct, proxied);
            if (release == HiveRelease.V4_0) {
                assertThat(projected(proxied, "n = 10" + REFUSED))
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(projected(direct, "n = 10"));
            }
        }
    }

    /** With the method that the release's own client calls, and so with its wildcards. */
    private static List<Partition> byFilter(ThriftClient client, HiveRelease release, String filter) throws TException {
        GetPartitionsByFilterRequest request = new GetPartitionsByFilterRequest(DB, "t", filter);
        request.setCatName("hive");
        return release == HiveRelease.V4_0
                ? client.get_partitions_by_filter_req(request)
                : client.get_partitions_by_filter(DB, "t", filter, ALL);
    }

    private static void checkOtherMethods(ThriftClient direct, ThriftClient proxied) throws TException {
        GetPartitionsByFilterRequest request = new GetPartitionsByFilterRequest(DB, "t", "n > 6" + REFUSED);
        request.setCatName("hive");
        request.setMaxParts((short) 7);
        assertThat(proxied.get_partitions_by_filter_req(request))
                .hasSize(7)
                .isEqualTo(direct.get_partitions_by_filter(DB, "t", "n > 6", (short) 7));
        assertThat(proxied.get_part_specs_by_filter(DB, "t", "n > 6" + REFUSED, 7))
                .isEqualTo(direct.get_part_specs_by_filter(DB, "t", "n > 6", 7));
        assertThat(proxied.get_partition_values(values("s != 'ab'" + REFUSED)))
                .isEqualTo(direct.get_partition_values(values("s != 'ab'")));
    }

    private static PartitionValuesRequest values(String filter) {
        PartitionValuesRequest request = new PartitionValuesRequest(DB, "t", KEYS.subList(0, 1));
        request.setFilter(filter);
        request.setCatName("hive");
        request.setAscending(false);
        return request;
    }

    private static List<PartitionWithoutSD> projected(ThriftClient client, String filter) throws TException {
        GetPartitionsFilterSpec spec = new GetPartitionsFilterSpec();
        spec.setFilterMode(PartitionFilterMode.BY_EXPR);
        spec.addToFilters(filter);
        GetProjectionsSpec projection = new GetProjectionsSpec();
        projection.addToFieldList("values");
        GetPartitionsRequest request = new GetPartitionsRequest();
        request.setDbName(DB);
        request.setTblName("t");
        request.setFilterSpec(spec);
        request.setProjectionSpec(projection);
        return client.get_partitions_with_specs(request).getPartitionSpec().stream()
                .flatMap(each -> each.getSharedSDPartitionSpec().getPartitions().stream())
                .toList();
    }

    private static List<String> filters(HiveRelease release) {
        List<String> filters = new ArrayList<>(LEAVES);
        filters.addAll(
                release == HiveRelease.V4_0
                        ? List.of("s like 'a%'", "s like 'a_b'", "n = '" + NULL + "'")
                        : List.of("s like 'a.*'", "s like 'a.b'"));
        Random random = new Random(7);
        for (int i = 0; i < 6; i++) {
            filters.add("(%s or %s) and %s"
                    .formatted(random.ints(3, 0, LEAVES.size())
                            .mapToObj(LEAVES::get)
                            .toArray()));
        }
        return filters;
    }

    private static WdConfig config(Path folder, RealMetastore metastore) throws Exception {
        return WdConfig.write(folder.resolve("conf"), "", """
                primary-meta-store:
                  name: main
                  remote-meta-store-uris: %s
                  partition-pushdown: {enabled: true, batch-size: 10}
                """.formatted(metastore.uri()));
    }

    private static void fill(ThriftClient client) throws TException {
        Table table = Tables.partitioned(DB, "t");
        table.setPartitionKeys(KEYS);
        client.create_table(table);
        List<Partition> partitions = new ArrayList<>();
        List<String> dates = List.of("2023-12-31", "2024-02-29", NULL);
        for (String s : List.of("ab", "A", "a/b", "50%", "a=b", NULL)) {
            for (String n : List.of("-3", "007", "10", NULL)) {
                List<String> values = List.of(s, n, dates.get(partitions.size() % dates.size()), "1.50");
                partitions.add(new Partition(values, DB, "t", 0, 0, table.getSd(), Map.of()));
            }
        }
        client.add_partitions(partitions);
    }
}
