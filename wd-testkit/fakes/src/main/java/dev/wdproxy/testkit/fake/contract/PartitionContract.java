package dev.wdproxy.testkit.fake.contract;

import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.DropPartitionRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByFilterRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByNamesRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsPsWithAuthRequest;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionValuesRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsRequest;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

/** Partitions. */
interface PartitionContract extends Fixture {
    String EVENTS = "events";

    private Partition partition(String... values) {
        return Samples.partition(db(), EVENTS, values);
    }

    private void createEvents() throws TException {
        create(EVENTS, "day", "hour");
        client().add_partitions(List.of(partition("a", "2"), partition("a", "10"), partition("b", "2")));
    }

    private List<String> names() throws TException {
        return client().get_partition_names(db(), EVENTS, ALL);
    }

    private List<String> where(String filter) throws TException {
        return client().get_partitions_by_filter(db(), EVENTS, filter, ALL).stream()
                .map(partition -> String.join("", partition.getValues()))
                .sorted()
                .toList();
    }

    @Test
    default void listsPartitionsByName() throws TException {
        createEvents();
        assertThat(names()).containsExactly("day=a/hour=10", "day=a/hour=2", "day=b/hour=2");
        assertThat(client().get_partitions(db(), EVENTS, (short) 2)).hasSize(2);
        assertThat(client().get_partitions_by_names(db(), EVENTS, List.of("day=b/hour=2", "day=z/hour=1")))
                .hasSize(1);
        assertThat(client().get_partition_by_name(db(), EVENTS, "hour=2/day=b").getValues())
                .containsExactly("b", "2");
        fails(NoSuchObjectException.class, () -> client().get_partition(db(), EVENTS, List.of("z", "1")));
    }

    @Test
    default void escapesValuesInNamesAndLocations() throws TException {
        create(EVENTS, "day");
        assertThat(client().append_partition(db(), EVENTS, List.of("1:2/3"))
                        .getSd()
                        .getLocation())
                .endsWith("/events/day=1%3A2%2F3");
        assertThat(client().partition_name_to_vals(names().get(0))).containsExactly("1:2/3");
    }

    @Test
    default void addsAllOrNothing() throws TException {
        createEvents();
        List<Partition> oneNew = List.of(partition("c", "1"), partition("a", "2"));
        fails(AlreadyExistsException.class, () -> client().add_partitions(oneNew));
        fails(MetaException.class, () -> client().add_partition(partition("too few")));
        fails(InvalidObjectException.class, () -> client().add_partition(Samples.partition(db(), "absent", "a")));
        assertThat(names()).hasSize(3);
        assertThat(client().add_partitions_req(new AddPartitionsRequest(db(), EVENTS, oneNew, true))
                        .getPartitions())
                .hasSize(1);
    }

    @Test
    default void selectsByLeadingValues() throws TException {
        createEvents();
        assertThat(client().get_partitions_ps(db(), EVENTS, List.of("a"), ALL)).hasSize(2);
        assertThat(client().get_partition_names_ps(db(), EVENTS, List.of("", "2"), ALL))
                .containsExactlyInAnyOrder("day=a/hour=2", "day=b/hour=2");
        fails(MetaException.class, () -> client().get_partition_names_ps(db(), EVENTS, List.of(), ALL));
        if (since(V4_0_0)) {
            assertThat(client().get_partitions_ps_with_auth_req(new GetPartitionsPsWithAuthRequest(db(), EVENTS))
                            .getPartitions())
                    .hasSize(3);
        } else {
            fails(MetaException.class, () -> client().get_partitions_ps(db(), EVENTS, List.of(), ALL));
        }
    }

    @Test
    default void filters() throws TException {
        createEvents();
        assertThat(where("")).hasSize(3);
        assertThat(where("day = \"a\" and hour > 2")).containsExactly("a10");
        assertThat(where("3 < hour or DAY <> 'a'")).containsExactly("a10", "b2");
        assertThat(where("(day = 'b' or day = 'a') and hour != 2")).containsExactly("a10");
        assertThat(where("hour not between 3 and 10")).containsExactly("a2", "b2");
        assertThat(where("(hour) in (10, 11)")).containsExactly("a10");
        assertThat(where(since(V4_0_0) ? "day like 'b%'" : "day like 'b.*'")).containsExactly("b2");
        assertThat(client().get_num_partitions_by_filter(db(), EVENTS, "day = 'a'"))
                .isEqualTo(2);
        for (String bad : List.of("id = 1", "day = 1", "hour = '2'", "day =", "hour in (2)")) {
            fails(MetaException.class, () -> where(bad));
        }
    }

    @Test
    default void valuesAreThoseOfTheKeysAskedForUnlessThereIsAFilter() throws TException {
        create(EVENTS, "day", "hour");
        client().add_partitions(List.of(partition("a:1", "2"), partition("a:1", "10"), partition("b", "2")));
        PartitionValuesRequest request =
                new PartitionValuesRequest(db(), EVENTS, List.of(new FieldSchema("day", "string", null)));
        request.setMaxParts(0);
        assertThat(rows(request)).containsExactlyInAnyOrder("a%3A1", "b");

        request.setFilter("day < 'c'");
        request.setMaxParts(-1);
        assertThat(rows(request)).containsExactly("a:1 10", "a:1 2", "b 2");
        request.setAscending(false);
        request.setMaxParts(2);
        assertThat(rows(request)).containsExactly("b 2", "a:1 2");
    }

    private List<String> rows(PartitionValuesRequest request) throws TException {
        return client().get_partition_values(request).getPartitionValues().stream()
                .map(row -> String.join(" ", row.getRow()))
                .toList();
    }

    @Test
    default void thePartitionNamesOfAMissingTableDifferInEachVersion() throws TException {
        if (since(V4_0_0)) {
            assertThat(names()).isEmpty();
        } else if (since(V3_1)) {
            fails(NoSuchObjectException.class, this::names);
        } else {
            failsWith(TApplicationException.INTERNAL_ERROR, this::names);
        }
    }

    @Test
    default void altersRenamesAndDrops() throws TException {
        createEvents();
        Partition partition = client().get_partition(db(), EVENTS, List.of("b", "2"));
        partition.putToParameters("k", "v");
        client().alter_partition(db(), EVENTS, partition);
        assertThat(client().get_partition(db(), EVENTS, List.of("b", "2")).getParameters())
                .containsEntry("k", "v");
        partition.setValues(List.of("c", "2"));
        fails(InvalidOperationException.class, () -> client().alter_partition(db(), EVENTS, partition));
        client().rename_partition(db(), EVENTS, List.of("b", "2"), partition);
        client().drop_partition(db(), EVENTS, List.of("a", "2"), true);
        fails(NoSuchObjectException.class, () -> client().drop_partition_by_name(db(), EVENTS, "day=a/hour=2", true));
        client().drop_partitions_req(
                        new DropPartitionsRequest(db(), EVENTS, RequestPartsSpec.names(List.of("day=a/hour=10"))));
        assertThat(names()).containsExactly("day=c/hour=2");
    }

    @Test
    default void exchangesPartitions() throws TException {
        createEvents();
        create("archive", "day", "hour");
        assertThat(client().exchange_partitions(Map.of("day", "a"), db(), EVENTS, db(), "archive"))
                .extracting(Partition::getTableName)
                .containsExactly("archive", "archive");
        assertThat(names()).containsExactly("day=b/hour=2");
    }

    @Test
    default void partitionRequestsArriveWithHive4() throws TException {
        createEvents();
        PartitionsRequest all = new PartitionsRequest(db(), EVENTS);
        all.setCatName("hive");
        if (!since(V4_0_1)) {
            failsWith(TApplicationException.UNKNOWN_METHOD, () -> client().fetch_partition_names_req(all));
            return;
        }
        if (version() == V4_0_1) {
            fails(MetaException.class, () -> client().fetch_partition_names_req(new PartitionsRequest(db(), EVENTS)));
        }
        assertThat(client().get_partitions_req(all).getPartitions()).hasSize(3);
        GetPartitionsByNamesRequest named = new GetPartitionsByNamesRequest("@hive#" + db(), EVENTS);
        named.setNames(List.of("day=b/hour=2"));
        assertThat(client().get_partitions_by_names_req(named).getPartitions()).hasSize(1);
        GetPartitionsByFilterRequest filtered = new GetPartitionsByFilterRequest(db(), EVENTS, "hour = 2");
        filtered.setCatName("hive");
        assertThat(client().get_partitions_by_filter_req(filtered)).hasSize(2);
        DropPartitionRequest drop = new DropPartitionRequest(db(), EVENTS);
        drop.setCatName("hive");
        drop.setPartName("day=a/hour=10");
        client().drop_partition_req(drop);
        assertThat(client().fetch_partition_names_req(all)).containsExactly("day=a/hour=2", "day=b/hour=2");
    }
}
