package dev.wdproxy.plugin.glue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.message.LegacyMethodAdapter;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.glue.FakeGlue;
import dev.wdproxy.testkit.sample.RawClient;
import dev.wdproxy.testkit.sample.Samples;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.BinaryColumnStatsData;
import org.apache.hadoop.hive.metastore.api.BooleanColumnStatsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.Date;
import org.apache.hadoop.hive.metastore.api.DateColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Decimal;
import org.apache.hadoop.hive.metastore.api.DecimalColumnStatsData;
import org.apache.hadoop.hive.metastore.api.DoubleColumnStatsData;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.StringColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.UnknownTableException;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

class CatalogTest extends WithGlue {
    @Test
    void listingsFollowEveryPage() throws Exception {
        for (int i = 0; i < 90; i++) {
            glue.direct("CreateDatabase", "{'DatabaseInput': {'Name': 'd" + i + "'}}");
            glue.direct("CreateTable", "{'DatabaseName': 'db', 'TableInput': {'Name': 't" + i + "'}}");
            glue.direct(
                    "CreateUserDefinedFunction",
                    "{'DatabaseName': 'db', 'FunctionInput': {'FunctionName': 'f" + i + "', 'ClassName': 'C'}}");
        }
        Iface client = wd.client();

        assertThat(client.get_all_databases()).hasSize(91);
        assertThat(client.get_databases("@hive#d8*|db")).hasSize(12);
        assertThat(client.get_tables("db", "t8.")).hasSize(10);
        assertThat(client.get_table_meta("db", "*", List.of("EXTERNAL_TABLE"))).hasSize(90);
        assertThat(client.get_functions("db", "*")).hasSize(90);
        assertThat(client.get_all_functions().getFunctions()).hasSize(90);
        assertThat(client.get_function("db", "F7").getClassName()).isEqualTo("C");
        GetTablesRequest request = new GetTablesRequest("db");
        request.setTblNames(List.of("t1", "missing"));
        assertThat(client.get_table_objects_by_name_req(request).getTables())
                .singleElement()
                .satisfies(bare ->
                        assertThat(bare.getSd().getSerdeInfo().getParameters()).isEmpty());
    }

    @Test
    void aBatchOfTablesDoesNotListAllOfALargeDatabase() throws Exception {
        for (int i = 1000; i < 1520; i++) {
            glue.direct("CreateTable", "{'DatabaseName': 'db', 'TableInput': {'Name': 't" + i + "'}}");
        }
        List<String> names =
                IntStream.range(0, 11).mapToObj(i -> "t" + (1009 + 51 * i)).toList();
        GetTablesRequest request = new GetTablesRequest("db");
        request.setTblNames(names);

        assertThat(wd.client().get_table_objects_by_name_req(request).getTables())
                .extracting(Table::getTableName)
                .isEqualTo(names);
        assertThat(glue.received("GetTables")).hasSize(11);
        assertThat(glue.received("GetTable")).hasSize(2);
    }

    @Test
    void tablesAndViewsAreCreatedAlteredAndDroppedByNewerMethodsToo() throws Exception {
        Iface client = wd.client();
        Table view = table("v");
        view.setTableType("VIRTUAL_VIEW");
        view.setViewExpandedText("select 1");
        client.create_table(view);
        client.create_table_req(new CreateTableRequest(table("t", "s string")));
        client.add_partitions(numbered(1));
        Table table = client.get_table_req(new GetTableRequest("db", "t")).getTable();
        table.getSd().addToCols(new FieldSchema("more", "string", "new"));
        client.alter_table_with_cascade("db", "t", table, true);

        assertThat(table.getSd().getLocation()).isEqualTo("s3://bucket/db/t");
        assertThat(client.get_table_req(new GetTableRequest("db", "t")).getTable())
                .isEqualTo(table);
        assertThat(client.get_partition_by_name("db", "t", "s=p0").getSd().getCols())
                .hasSize(2);
        assertThat(client.get_table_req(new GetTableRequest("db", "v"))
                        .getTable()
                        .getViewExpandedText())
                .isEqualTo("select 1");
        assertThatThrownBy(() -> client.drop_database("db", false, false))
                .isInstanceOf(InvalidOperationException.class);
        client.drop_table("db", "t", false);
        assertThat(client.get_all_tables("db")).containsExactly("v");
    }

    @Test
    void anAlterKeepsWhatOnlyGlueKnows() throws Exception {
        glue.direct(
                "CreateTable",
                "{'DatabaseName': 'db', 'TableInput': {'Name': 't', 'Description': 'crawled', 'StorageDescriptor':"
                        + " {'AdditionalLocations': ['s3://more'], 'Columns': [{'Name': 'id', 'Type': 'int', 'Parameters': {'pii': 'no'}}]}}}");

        wd.client().alter_table("db", "t", table("t"));

        assertThat(glue.direct("GetTable", "{'DatabaseName': 'db', 'Name': 't'}")
                        .toString())
                .contains("crawled", "s3://more", "pii", "serde");
    }

    @Test
    void errorsBecomeHivesAndWhatGlueLacksIsRefused() throws Exception {
        Iface client = wd.client();
        client.create_table(table("t"));
        Table transactional = table("acid");
        transactional.putToParameters("transactional", "true");

        assertThatThrownBy(() -> client.get_database("none")).isInstanceOf(NoSuchObjectException.class);
        assertThatThrownBy(() -> client.get_fields("db", "none")).isInstanceOf(UnknownTableException.class);
        assertThatThrownBy(() -> client.create_table(table("t"))).isInstanceOf(AlreadyExistsException.class);
        assertThatThrownBy(() -> client.alter_table("db", "none", table("none")))
                .isInstanceOf(InvalidOperationException.class);
        assertThatThrownBy(() -> client.create_table(transactional)).hasMessageContaining("transactional");
        glue.next("CreateTable", FakeGlue.error(400, "InvalidInputException", "too long"));
        assertThatThrownBy(() -> client.create_table(table("u"))).isInstanceOf(InvalidObjectException.class);
        glue.next("GetTables", FakeGlue.error(400, "AccessDeniedException", "no"));
        assertThatThrownBy(() -> client.get_all_tables("db")).hasMessageContaining("Permission denied");
    }

    @Test
    void aTableInAMissingDatabaseIsInvalidAsInHive() throws Exception {
        Iface client = wd.client();
        Table table = table("t");
        table.setDbName("none");
        InvalidObjectException expected = new InvalidObjectException("There is no database named none");

        assertThatThrownBy(() -> client.create_table(table)).isEqualTo(expected);
        table.getSd().setLocation("s3://bucket/t");
        assertThatThrownBy(() -> client.create_table(table)).isEqualTo(expected);
    }

    @Test
    void theParameterExternalDecidesATablesTypeIfItIsThere() throws Exception {
        Iface client = wd.client();
        Table table = table("t");
        table.setTableType("EXTERNAL_TABLE");
        client.create_table(table);
        assertThat(client.get_tables_by_type("db", "*", "EXTERNAL_TABLE")).containsExactly("t");

        table.putToParameters("EXTERNAL", "FALSE");
        client.alter_table("db", "t", table);
        assertThat(client.get_tables_by_type("db", "*", "MANAGED_TABLE")).containsExactly("t");

        table.setTableType("MANAGED_TABLE");
        table.putToParameters("EXTERNAL", "TRUE");
        client.alter_table("db", "t", table);
        assertThat(client.get_tables_by_type("db", "*", "EXTERNAL_TABLE")).containsExactly("t");
    }

    @Test
    void theTextOfABadSignatureIsNotShown() {
        glue.next(
                "GetTables",
                FakeGlue.error(400, "InvalidSignatureException", "x-amz-security-token:fake-session-token"));

        assertThatThrownBy(() -> wd.client().get_all_tables("db"))
                .hasMessageContaining("InvalidSignature")
                .hasMessageNotContaining("fake-session-token");
        assertThat(wd.log()).noneMatch(line -> line.contains("fake-se"));
    }

    @Test
    void readsAreRepeatedButWritesOnlyWhenThrottled() throws Exception {
        Iface client = wd.client();
        glue.next(
                "CreateTable",
                THROTTLE,
                THROTTLE,
                USUAL,
                FakeGlue.loseAnswer(),
                FakeGlue.error(500, "InternalServiceException", ""),
                FakeGlue.error(400, "OperationTimeoutException", ""));
        glue.next("GetTables", FakeGlue.loseAnswer(), THROTTLE);

        client.create_table(table("a"));
        for (String name : List.of("b", "c", "d")) {
            assertThatThrownBy(() -> client.create_table(table(name)))
                    .hasMessageEndingWith(MetastoreUnavailableException.OUTCOME_UNKNOWN);
        }

        assertThat(glue.received("CreateTable")).hasSize(6);
        assertThat(client.get_all_tables("db")).containsExactly("a", "b");
    }

    @Test
    void eachRequestIsTimedByItsActionAFailedOneToo() throws Exception {
        AtomicReference<RuntimeStatus> status = new AtomicReference<>();
        wd.plugins(Stream.concat(
                        ServiceLoader.load(Plugin.class).stream().map(ServiceLoader.Provider::get),
                        Stream.of(Plugins.named("probe", context -> status.set(context.status()))))
                .toArray(Plugin[]::new));
        glue.next("CreateTable", THROTTLE);

        wd.client().create_table(table("a"));

        assertThat(status.get().timers()).singleElement().satisfies(timer -> {
            RuntimeStatus.Histogram creates = timer.series().get(List.of("g", Endpoint.MAIN, "CreateTable"));
            assertThat(timer.name()).isEqualTo("glue_request_duration");
            assertThat(creates.count()).isEqualTo(2);
            assertThat(creates.totalSeconds()).isPositive();
        });
    }

    @Test
    void aTablesEmptyLocationIsLeftUnset() throws Exception {
        glue.direct("CreateDatabase", "{'DatabaseInput': {'Name': 'bare'}}");
        glue.direct(
                "CreateTable",
                "{'DatabaseName': 'bare', 'TableInput': {'Name': 'v', 'StorageDescriptor': {'Location': ''}}}");
        Iface client = wd.client();

        assertThat(client.get_table_req(new GetTableRequest("bare", "v"))
                        .getTable()
                        .getSd()
                        .getLocation())
                .isNull();
    }

    @Test
    void statisticsOfEveryTypeComeBackAsTheyWereWritten() throws Exception {
        Iface client = wd.client();
        client.create_table(table("t", "s string"));
        client.add_partitions(numbered(2));
        LongColumnStatsData longs = new LongColumnStatsData(1, 2);
        longs.setLowValue(-5);
        DoubleColumnStatsData doubles = new DoubleColumnStatsData(3, 4);
        doubles.setHighValue(0.5);
        DateColumnStatsData dates = new DateColumnStatsData(5, 6);
        dates.setLowValue(new Date(-3));
        DecimalColumnStatsData decimals = new DecimalColumnStatsData(7, 8);
        decimals.setHighValue(new Decimal((short) 2, ByteBuffer.wrap(new byte[] {1, 2})));
        List<ColumnStatisticsData> kinds = List.of(
                ColumnStatisticsData.longStats(longs),
                ColumnStatisticsData.doubleStats(doubles),
                ColumnStatisticsData.dateStats(dates),
                ColumnStatisticsData.decimalStats(decimals),
                ColumnStatisticsData.booleanStats(new BooleanColumnStatsData(1, 2, 3)),
                ColumnStatisticsData.stringStats(new StringColumnStatsData(9, 1.5, 2, 3)),
                ColumnStatisticsData.binaryStats(new BinaryColumnStatsData(9, 1.5, 2)));
        List<ColumnStatisticsObj> columns = IntStream.range(0, 110)
                .mapToObj(i -> new ColumnStatisticsObj("c" + i, "any", kinds.get(i % kinds.size())))
                .toList();
        List<String> names =
                columns.stream().map(ColumnStatisticsObj::getColName).toList();
        ColumnStatisticsDesc ofPartition = new ColumnStatisticsDesc(false, "db", "t");
        ofPartition.setPartName("s=p1");

        client.update_table_column_statistics(new ColumnStatistics(new ColumnStatisticsDesc(true, "db", "t"), columns));
        client.update_partition_column_statistics(new ColumnStatistics(ofPartition, columns.subList(0, 2)));
        client.delete_partition_column_statistics("db", "t", "s=p1", "c0", "hive");

        assertThat(client.get_table_statistics_req(new TableStatsRequest("db", "t", names))
                        .getTableStats())
                .isEqualTo(columns);
        assertThat(client.get_partitions_statistics_req(
                                new PartitionsStatsRequest("db", "t", names, List.of("s=p0", "s=p1")))
                        .getPartStats())
                .isEqualTo(Map.of("s=p1", columns.subList(1, 2)));
    }

    @Test
    void everyMethodIsServedOrRefusedByName() throws Exception {
        wd.server("disabled-plugins: [hive-compat]");
        glue.direct("CreateTable", "{'DatabaseName': 'db', 'TableInput': {'Name': 't'}}");
        RawClient client = wd.rawClient();
        int served = 0;
        for (Operation operation : Operations.all()) {
            // The runtime answers the session's calls itself, and lifts two reads to their request forms.
            if (operation.kind() == Kind.SESSION
                    || operation.is(Trait.ONEWAY)
                    || LegacyMethodAdapter.requestFormOf(operation) != null) {
                continue;
            }
            String answer;
            try {
                // A refused create of what exists would only say that it exists.
                Samples samples = new Samples(
                        operation.action() == Action.CREATE_DATABASE ? operation.name() : "db",
                        operation.is(Trait.CREATING) ? operation.name() : "t");
                answer = new String(client.call(operation.name(), samples.arguments(operation)), UTF_8);
            } catch (TException e) {
                answer = String.valueOf(e.getMessage());
            }
            if (Methods.OF_CATALOG.has(operation) || Methods.STAND_INS.has(operation)) {
                served++;
                assertThat(operation.existsIn(HiveVersion.V2_3) || operation.action() == Action.TRUNCATE_TABLE)
                        .as(operation.name())
                        .isTrue();
                assertThat(answer)
                        .as(operation.name())
                        .doesNotContain("does not serve", "plugin failed", "is not valid");
            } else if (Unstored.concerns(operation)) {
                assertThat(answer).as(operation.name()).doesNotContain("wd refused", "wd could not");
            } else {
                assertThat(answer).as(operation.name()).contains("wd refused " + operation);
            }
        }
        assertThat(served).isGreaterThan(70);
    }
}
