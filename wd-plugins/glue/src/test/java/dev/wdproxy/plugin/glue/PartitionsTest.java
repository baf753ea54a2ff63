package dev.wdproxy.plugin.glue;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.testkit.glue.FakeGlue;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionValuesRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsByExprRequest;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

class PartitionsTest extends WithGlue {
    private static final short ALL = -1;

    @Test
    void manyAreWrittenInBatchesAndReadInSegments() throws Exception {
        Iface client = withKeys("s string");
        assertThat(client.add_partitions(numbered(1100))).isEqualTo(1100);

        List<String> names = client.get_partition_names("db", "t", ALL);
        List<Partition> all = client.get_partitions_by_names("db", "t", names);
        all.forEach(partition -> partition.putToParameters("k", "v"));
        client.alter_partitions("db", "t", all.subList(0, 150));
        client.drop_partitions_req(new DropPartitionsRequest("db", "t", RequestPartsSpec.names(names.subList(0, 60))));

        assertThat(names).hasSize(1100).isSorted().doesNotHaveDuplicates();
        assertThat(all).hasSize(1100);
        assertThat(glue.received("GetPartitions"))
                .extracting(request -> request.at("/Segment/SegmentNumber").asInt(-1))
                .contains(0, 1, 2, 3, 4);
        assertThat(client.get_partitions("db", "t", ALL))
                .hasSize(1040)
                .filteredOn(partition -> partition.getParameters().containsKey("k"))
                .hasSize(90);
        assertThat(client.get_partition_names("db", "t", (short) 2)).isEqualTo(names.subList(60, 62));
    }

    @Test
    void aListingPastTheMemoryBudgetIsRefusedWhileItsNamesAreServed() throws Exception {
        wd.server("memory: {budget: 1MB}");
        Iface client = withKeys("s string");
        for (Partition partition : numbered(40)) {
            partition.putToParameters("large", "x".repeat(20_000));
            client.add_partition(partition);
        }

        assertThatThrownBy(() -> client.get_partitions("db", "t", ALL))
                .isInstanceOf(MetaException.class)
                .hasMessageContaining("memory.budget");
        assertThat(client.get_partition_names("db", "t", ALL)).hasSize(40);
    }

    @Test
    void unprocessedKeysAreAskedForAgainAndNeverTakenForMissing() throws Exception {
        Iface client = withKeys("s string");
        client.add_partitions(numbered(2));
        List<String> names = client.get_partition_names("db", "t", ALL);
        FakeGlue.Script nothingProcessed = usual -> {
            ObjectNode answer = JsonNodeFactory.instance.objectNode();
            usual.call()
                    .path("Partitions")
                    .forEach(found -> answer.withArrayProperty("UnprocessedKeys")
                            .addObject()
                            .set("Values", found.path("Values")));
            return answer;
        };

        glue.next("BatchGetPartition", nothingProcessed, nothingProcessed);
        assertThat(client.get_partitions_by_names("db", "t", names)).hasSize(2);

        glue.next(
                "BatchGetPartition",
                Collections.nCopies(Api.ATTEMPTS, nothingProcessed).toArray(FakeGlue.Script[]::new));
        assertThatThrownBy(() -> client.get_partitions_by_names("db", "t", names))
                .isInstanceOf(MetaException.class)
                .hasMessageContaining("it kept leaving 2 partitions unprocessed");
    }

    @Test
    void namesAreEscapedAsHiveDoes() throws Exception {
        Iface client = withKeys("s string", "n int");
        client.add_partitions(List.of(partition("a/b=c%", "07"), partition("it's\\", "7")));

        assertThat(client.get_partition_names("db", "t", ALL))
                .containsExactly("s=a%2Fb%3Dc%25/n=07", "s=it%27s%5C/n=7");
        assertThat(client.get_partition_by_name("db", "t", "s=a%2Fb%3Dc%25/n=07")
                        .getSd()
                        .getLocation())
                .isEqualTo("s3://bucket/db/t/s=a%2Fb%3Dc%25/n=07");
        assertThat(client.get_partition_names_ps("db", "t", List.of("", "7"), ALL))
                .containsExactly("s=it%27s%5C/n=7");
        assertThat(client.get_partitions_ps("db", "t", List.of("it's\\"), ALL)).hasSize(1);
        assertThatThrownBy(() -> client.get_partition("db", "t", List.of("a", "1")))
                .isInstanceOf(NoSuchObjectException.class);
    }

    @Test
    void filtersFindExactlyTheirMatchesOrAreRefused() throws Exception {
        Iface client = withKeys("s string", "n int", "d date", "f float");
        client.add_partitions(List.of(
                partition("abc", "007", "2024-01-05", "0"), partition("ac", "10", "2024-02-01", "1"),
                partition("x' OR s <> '", "9", "2023-12-31", "2"),
                        partition("ABC", PartitionNames.DEFAULT, PartitionNames.DEFAULT, "3")));
        Map<String, String> matches = new LinkedHashMap<>();
        matches.put("s = \"x' OR s <> '\"", "2");
        matches.put("n = 7", "0");
        matches.put("n != 7", "12");
        matches.put("9 < N or s = 'ABC' and n > 0", "1");
        matches.put("(n > 7 or s = 'abc') and d >= 2024-01-01", "01");
        matches.put("d > date '2024-1-5'", "1");
        matches.put("n not between 8 and 9", "01");
        matches.put("(n) in (7, 9)", "02");
        matches.put("s not in ('abc', 'ac')", "23");
        matches.put("d > 2024-1-5", "1");
        matches.put("(struct(s, n)) in (const struct('ac', 10), const struct('abc', 9)) or n == 9", "12");
        matches.put("s like \"a.c\"", "0");
        matches.put("s like \"a.*\"", "01");
        matches.put("n = 1 or ".repeat(300) + "n = 9", "2");
        matches.put("s = 'a\\' or s = 'ac'", "1");
        for (Map.Entry<String, String> filter : matches.entrySet()) {
            assertThat(client.get_partitions_by_filter("db", "t", filter.getKey(), ALL).stream()
                            .map(partition -> partition.getValues().get(3))
                            .sorted()
                            .collect(Collectors.joining()))
                    .as(filter.getKey())
                    .isEqualTo(filter.getValue());
        }
        assertThat(glue.received("GetPartitions").get(0).path("Expression").asText())
                .isEqualTo("s = 'x'' OR s <> '''");

        int asked = glue.received("GetPartitions").size();
        for (String filter : List.of(
                "f = 1",
                "s = 1",
                "n = '7'",
                "d = 'soon'",
                "id = 1",
                "s = 'a' --",
                "s =",
                "s = 'it\\'s'",
                "(".repeat(100) + "n = 1" + ")".repeat(100),
                "n = 1 or ".repeat(30_000) + "n = 1")) {
            assertThatThrownBy(() -> client.get_num_partitions_by_filter("db", "t", filter))
                    .as(filter)
                    .isInstanceOf(MetaException.class);
        }
        assertThat(glue.received("GetPartitions")).hasSize(asked);
    }

    @Test
    void hiveCompatEvaluatesAnExpressionOfHive2() throws Exception {
        Iface client = withKeys("s string");
        client.add_partitions(List.of(partition("a"), partition("b")));
        try (InputStream in = requireNonNull(getClass().getResourceAsStream("s-equals-a.base64"))) {
            ByteBuffer expression = ByteBuffer.wrap(Base64.getMimeDecoder().decode(in.readAllBytes()));

            assertThat(client.get_partitions_by_expr(new PartitionsByExprRequest("db", "t", expression))
                            .getPartitions())
                    .extracting(Partition::getValues)
                    .containsExactly(List.of("a"));
        }
    }

    @Test
    void anExistingPartitionStopsTheWholeCallUnlessItMayExist() throws Exception {
        Iface client = withKeys("s string");
        client.add_partition(partition("p1"));

        assertThatThrownBy(() -> client.add_partition(partition("p1"))).isInstanceOf(AlreadyExistsException.class);
        assertThatThrownBy(() -> client.add_partitions(numbered(3))).isInstanceOf(AlreadyExistsException.class);
        assertThat(client.get_num_partitions_by_filter("db", "t", "")).isEqualTo(1);
        assertThat(client.add_partitions_req(new AddPartitionsRequest("db", "t", numbered(3), true))
                        .getPartitions())
                .hasSize(2);
    }

    @Test
    void aPartialFailureSaysHowMuchWasDone() throws Exception {
        Iface client = withKeys("s string");
        glue.next("BatchCreatePartition", USUAL, usual -> {
            glue.direct(
                    "BatchCreatePartition",
                    "{'DatabaseName': 'db', 'TableName': 't', 'PartitionInputList': [{'Values': ['p120']}]}");
            return usual.call();
        });
        assertThatThrownBy(() -> client.add_partitions(numbered(250)))
                .isInstanceOf(MetaException.class)
                .hasMessageContaining("199 of 250 partitions were added, and then: partition s=p120 already exists");

        glue.next("BatchDeletePartition", USUAL, FakeGlue.loseAnswer());
        RequestPartsSpec all = RequestPartsSpec.names(client.get_partition_names("db", "t", ALL));
        assertThatThrownBy(() -> client.drop_partitions_req(new DropPartitionsRequest("db", "t", all)))
                .hasMessageContaining("25 of 200 partitions were dropped")
                .hasMessageEndingWith(MetastoreUnavailableException.OUTCOME_UNKNOWN);
    }

    @Test
    void valuesAreThoseOfTheKeysAskedForUnlessThereIsAFilter() throws Exception {
        Iface client = withKeys("s string", "n int");
        client.add_partitions(List.of(partition("a/b", "1"), partition("a/b", "2"), partition("", "3")));
        PartitionValuesRequest request = valuesOf("S");

        assertThat(rows(client, request)).containsExactly(PartitionNames.DEFAULT, "a%2Fb");
        request.setApplyDistinct(false);
        request.setMaxParts(0);
        assertThat(rows(client, request)).containsExactly(PartitionNames.DEFAULT, "a%2Fb", "a%2Fb");
        request.setFilter("n > 1");
        assertThat(rows(client, request)).isEmpty();
        request.setMaxParts(-1);
        assertThat(rows(client, request)).containsExactly(PartitionNames.DEFAULT + " 3", "a/b 2");
        request.setAscending(false);
        request.setMaxParts(1);
        assertThat(rows(client, request)).containsExactly("a/b 2");

        assertThat(rows(client, valuesOf("n", "s"))).contains("1 a%2Fb").hasSize(3);
        assertThatThrownBy(() -> rows(client, valuesOf("id"))).hasMessageContaining("not a partitioning key");
        assertThatThrownBy(() -> rows(client, valuesOf())).hasMessageContaining("names no partition key");
    }

    @Test
    void likeHasOnlyHive2sWildcards() throws Exception {
        Iface client = withKeys("s string");
        client.add_partitions(Stream.of("eu_west", "euXwest", "100%", "1000", "a.b", "axb", "a*b", "a|b", "a\\b")
                .map(WithGlue::partition)
                .toList());

        Map<String, List<String>> matches = Map.of(
                "eu_.*", List.of("eu_west"),
                "eu..*t", List.of("eu_west", "euXwest"),
                ".*0%", List.of("100%"),
                "1%", List.of(),
                "a\\.b", List.of("a.b"),
                ".**.*", List.of("a*b"),
                "a|b", List.of("a|b"),
                "a\\b.*", List.of("a\\b"));
        for (Map.Entry<String, List<String>> pattern : matches.entrySet()) {
            assertThat(client.get_partitions_by_filter("db", "t", "s like \"" + pattern.getKey() + "\"", ALL))
                    .as(pattern.getKey())
                    .flatExtracting(Partition::getValues)
                    .containsExactlyInAnyOrderElementsOf(pattern.getValue());
        }
        assertThat(glue.received("GetPartitions"))
                .anyMatch(request -> request.path("Expression").asText().equals("s LIKE 'eu%'"));
    }

    @Test
    void aValueThatIsNoIntegerDoesNotSpoilAFilterOnItsKey() throws Exception {
        Iface client = withKeys("n int");
        client.add_partitions(List.of(partition("1"), partition("2"), partition("latest")));

        assertThat(client.get_partitions_by_filter("db", "t", "n > 1", ALL))
                .flatExtracting(Partition::getValues)
                .containsExactly("2");
        assertThat(glue.received("GetPartitions"))
                .extracting(request -> request.path("Expression").asText())
                .containsExactly("n > 1", "");
    }

    @Test
    void aPartitionIsAppendedByValuesOrName() throws Exception {
        Iface client = withKeys("s string");

        assertThat(client.append_partition("db", "t", List.of("a")).getSd().getLocation())
                .isEqualTo("s3://bucket/db/t/s=a");
        assertThat(client.append_partition_by_name("db", "t", "s=b%2Fc").getValues())
                .containsExactly("b/c");
        assertThatThrownBy(() -> client.append_partition("db", "t", List.of("a")))
                .isInstanceOf(AlreadyExistsException.class);
        assertThat(client.get_partition_names("db", "t", ALL)).containsExactly("s=a", "s=b%2Fc");
    }

    private static PartitionValuesRequest valuesOf(String... keys) {
        return new PartitionValuesRequest(
                "db",
                "t",
                Stream.of(keys).map(key -> new FieldSchema(key, "string", null)).toList());
    }

    private static List<String> rows(Iface client, PartitionValuesRequest request) throws TException {
        return client.get_partition_values(request).getPartitionValues().stream()
                .map(row -> String.join(" ", row.getRow()))
                .toList();
    }
}
