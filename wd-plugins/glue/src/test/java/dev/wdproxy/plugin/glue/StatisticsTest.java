package dev.wdproxy.plugin.glue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.testkit.glue.FakeGlue;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.AggrStats;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.SetPartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

class StatisticsTest extends WithFiles {
    private static final String ACCURATE = "COLUMN_STATS_ACCURATE";
    private static final String ALL_ACCURATE = "{\"BASIC_STATS\":\"true\",\"COLUMN_STATS\":{\"id\":\"true\"}}";
    private static final Map<String, String> AS_HIVE_CREATES =
            Map.of(ACCURATE, ALL_ACCURATE, "numRows", "0", "numFiles", "0", "totalSize", "0");

    @Test
    void anAlterOutdatesATablesCountsUnlessItsClientSeesToThem() throws Exception {
        Iface client = created();
        rows(db.resolve("t"));
        Files.writeString(db.resolve("t/_SUCCESS"), "x");

        for (Map<String, String> context :
                List.of(Map.of("DO_NOT_UPDATE_STATS", "true"), Map.of("STATS_GENERATED", "TASK"))) {
            client.alter_table_with_environment_context("db", "t", read(client, "t"), new EnvironmentContext(context));
            assertThat(read(client, "t").getParameters()).containsAllEntriesOf(AS_HIVE_CREATES);
        }
        client.alter_table("db", "t", read(client, "t"));

        assertThat(read(client, "t").getParameters())
                .doesNotContainKey(ACCURATE)
                .containsAllEntriesOf(Map.of("numFiles", "1", "totalSize", "4"));
    }

    @Test
    void hive4sClientIsBelievedOnlyOnceItSendsNewCounts() throws Exception {
        Iface client = created();
        AlterTableRequest request = new AlterTableRequest("db", "t", read(client, "t"));
        request.setEnvironmentContext(new EnvironmentContext(Map.of("DO_NOT_UPDATE_STATS", "true")));

        client.alter_table_req(request);
        assertThat(read(client, "t").getParameters()).doesNotContainKey(ACCURATE);

        request.getTable().putToParameters("numRows", "3");
        client.alter_table_req(request);
        assertThat(read(client, "t").getParameters()).containsEntry(ACCURATE, ALL_ACCURATE);
    }

    @Test
    void anAlterOutdatesAPartitionsCountsAndDropsSizesThatWdCannotMeasure() throws Exception {
        entry("latency: 0");
        Iface client = withKeys("s string");
        client.add_partition(accurate("a"));
        assertThat(parametersOf(client, "a")).containsAllEntriesOf(AS_HIVE_CREATES);

        client.alter_partition("db", "t", client.get_partition("db", "t", List.of("a")));

        assertThat(parametersOf(client, "a")).doesNotContainKeys(ACCURATE, "numFiles", "totalSize");
    }

    @Test
    void anExternalTableIsNotToldTheCountsOfAnothersFolder() throws Exception {
        rows(root.resolve("hr.db/salaries"));
        rows(db.resolve("own"));
        Iface client = created();

        client.create_table(external(at("peek", "file:" + root + "/hr.db/salaries")));
        client.alter_table("db", "peek", read(client, "peek"));
        client.create_table(external(at("own", "file:" + db + "/own")));

        assertThat(read(client, "peek").getParameters()).doesNotContainKeys("numFiles", "totalSize");
        assertThat(read(client, "own").getParameters()).containsEntry("numFiles", "1");
    }

    @Test
    void whatIsCreatedOverFilesIsMeasuredAndNotAccurate() throws Exception {
        rows(db.resolve("t"));
        Table table = table("t");
        table.putToParameters(ACCURATE, ALL_ACCURATE);
        wd.client().create_table(table);

        assertThat(read(wd.client(), "t").getParameters())
                .doesNotContainKey(ACCURATE)
                .containsEntry("totalSize", "4");
    }

    @Test
    void anInsertsStatisticsAreMergedButMakeNoStaleOnesAccurate() throws Exception {
        Iface client = created();
        merge(client, new ColumnStatisticsDesc(true, "db", "t"), range(5, 9));
        merge(client, new ColumnStatisticsDesc(true, "db", "t"), range(2, 6));
        assertThat(ofTable(client)).containsExactly(range(2, 9, 2));

        client.alter_table("db", "t", read(client, "t"));
        merge(client, new ColumnStatisticsDesc(true, "db", "t"), range(0, 1));
        assertThat(read(client, "t").getParameters()).doesNotContainKey(ACCURATE);

        client.update_table_column_statistics(
                new ColumnStatistics(new ColumnStatisticsDesc(true, "db", "t"), List.of(range(0, 20))));
        assertThat(read(client, "t").getParameters()).containsEntry(ACCURATE, "{\"COLUMN_STATS\":{\"id\":\"true\"}}");
        client.delete_table_column_statistics("db", "t", null, "hive");
        assertThat(ofTable(client)).isEmpty();
        assertThat(read(client, "t").getParameters()).containsEntry(ACCURATE, "{}");
    }

    @Test
    void partitionsAreMergedEachAndAggregatedTogether() throws Exception {
        Iface client = withKeys("s string");
        client.add_partitions(List.of(accurate("a"), accurate("b"), accurate("c")));
        merge(client, of("s=a"), range(5, 6));
        merge(client, of("s=a"), range(7, 8));
        merge(client, of("s=b"), range(1, 2));

        assertThat(client.get_partition_column_statistics("db", "t", "s=a", "id")
                        .getStatsObj())
                .containsExactly(range(5, 8, 2));
        assertThat(client.get_aggr_stats_for(
                        new PartitionsStatsRequest("db", "t", List.of("id"), List.of("s=a", "s=b", "s=c"))))
                .isEqualTo(new AggrStats(List.of(range(1, 8, 3)), 2));
    }

    @Test
    void statisticsThatGlueDoesNotTakeFailNoInsertAndMisleadNoQuery() throws Exception {
        Iface client = created();
        merge(client, new ColumnStatisticsDesc(true, "db", "t"), range(5, 9));
        glue.next("UpdateColumnStatisticsForTable", FakeGlue.error(400, "AccessDeniedException", "no"));

        merge(client, new ColumnStatisticsDesc(true, "db", "t"), range(1, 2));

        assertThat(read(client, "t").getParameters()).containsEntry(ACCURATE, "{\"BASIC_STATS\":\"true\"}");
    }

    @Test
    void aColumnOfAnotherTypeLosesItsStatisticsInEveryPartition() throws Exception {
        Iface client = withKeys("s string");
        client.add_partition(accurate("a"));
        merge(client, of("s=a"), range(5, 6));
        client.update_table_column_statistics(
                new ColumnStatistics(new ColumnStatisticsDesc(true, "db", "t"), List.of(range(5, 6))));
        Table table = read(client, "t");

        table.getSd().getCols().get(0).setComment("only a comment");
        client.alter_table_with_cascade("db", "t", table, true);
        assertThat(ofTable(client)).hasSize(1);
        assertThat(parametersOf(client, "a")).containsEntry(ACCURATE, ALL_ACCURATE);

        table.getSd().getCols().get(0).setType("string");
        client.alter_table_with_cascade("db", "t", table, true);
        assertThat(ofTable(client)).isEmpty();
        assertThat(parametersOf(client, "a")).containsEntry(ACCURATE, "{\"BASIC_STATS\":\"true\"}");
        assertThatThrownBy(() -> client.get_partition_column_statistics("db", "t", "s=a", "id"))
                .isInstanceOf(NoSuchObjectException.class);
    }

    private Iface created() throws TException {
        Table table = table("t");
        table.setParameters(AS_HIVE_CREATES);
        Iface client = wd.client();
        client.create_table(table);
        return client;
    }

    private static Partition accurate(String value) {
        Partition partition = partition(value);
        partition.setParameters(AS_HIVE_CREATES);
        return partition;
    }

    private static Map<String, String> parametersOf(Iface client, String value) throws TException {
        return client.get_partition("db", "t", List.of(value)).getParameters();
    }

    private static List<ColumnStatisticsObj> ofTable(Iface client) throws TException {
        return client.get_table_statistics_req(new TableStatsRequest("db", "t", List.of("id")))
                .getTableStats();
    }

    private static ColumnStatisticsDesc of(String partition) {
        ColumnStatisticsDesc description = new ColumnStatisticsDesc(false, "db", "t");
        description.setPartName(partition);
        return description;
    }

    private static void merge(Iface client, ColumnStatisticsDesc of, ColumnStatisticsObj column) throws TException {
        SetPartitionsStatsRequest request =
                new SetPartitionsStatsRequest(List.of(new ColumnStatistics(of, List.of(column))));
        request.setNeedMerge(true);
        client.set_aggr_stats_for(request);
    }

    private static ColumnStatisticsObj range(long low, long high) {
        return range(low, high, 1);
    }

    private static ColumnStatisticsObj range(long low, long high, long nulls) {
        LongColumnStatsData data = new LongColumnStatsData(nulls, 2);
        data.setLowValue(low);
        data.setHighValue(high);
        return new ColumnStatisticsObj("id", "int", ColumnStatisticsData.longStats(data));
    }
}
