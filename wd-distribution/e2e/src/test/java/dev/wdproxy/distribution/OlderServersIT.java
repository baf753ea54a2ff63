package dev.wdproxy.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.facebook.fb303.FacebookService;
import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.plugin.compat.HiveCompat;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.testkit.ProxyExtension;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rows that Hive 4's command line ends up with, where hive-compat does what a Hive 4 metastore would. */
@Tag("full")
class OlderServersIT {
    private static final Map<String, String> TRANSACTIONS = Map.of(
            "hive.support.concurrency",
            "true",
            "hive.txn.manager",
            "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
            "hive.metastore.client.capabilities",
            "HIVEFULLACIDREAD,HIVEFULLACIDWRITE,EXTREAD,EXTWRITE");

    @RegisterExtension
    final ProxyExtension wd = new ProxyExtension().plugins(new HiveCompat()).server("unguarded: true");

    /** Passes everything on, but reports CDP's version. */
    @RegisterExtension
    final ProxyExtension disguise = new ProxyExtension()
            .server("unguarded: true")
            .plugins(context -> context.intercept(
                    Stage.CONNECT,
                    operation -> operation.action() == Action.SERVICE_STATUS,
                    (call, chain) -> call.arguments() instanceof FacebookService.getVersion_args
                            ? call.reply("3.1.3000.7.1.7.0-551")
                            : chain.proceed(call)));

    @TempDir
    Path folder;

    private SqlSession hive(String metastore, Map<String, String> settings) throws Exception {
        SqlSession hive = Clients.hiveCli("4.0.1", Files.createDirectory(folder.resolve("cli")), settings);
        hive.connect("thrift://127.0.0.1:" + wd.primary("a", metastore).port());
        return hive;
    }

    @ParameterizedTest
    @EnumSource(names = {"V2_3", "V3_1"})
    void statisticsAndTruncatesGiveTheRightRows(HiveRelease release) throws Exception {
        try (RealMetastore metastore = RealMetastore.start(release, folder.resolve("hive"));
                SqlSession hive = hive(metastore.uri(), Map.of())) {
            hive.sql("CREATE TABLE t (id int, day date)");
            hive.sql("INSERT INTO t VALUES (5, '2024-01-01'), (9, '2024-01-03')");
            hive.sql("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS");
            assertThat(hive.sql("SHOW TBLPROPERTIES t").toString()).contains("BASIC_STATS", "COLUMN_STATS\"");
            hive.sql("INSERT INTO t VALUES (NULL, '2024-01-02')");
            String summary = "SELECT min(id), max(id), count(id), count(*) FROM t";
            assertThat(hive.sql(summary)).containsExactly("5, 9, 2, 3");

            Path rows = Files.writeString(folder.resolve("rows"), "100\u00012024-01-04\n");
            hive.sql("LOAD DATA LOCAL INPATH '" + rows + "' INTO TABLE t");
            hive.sql("INSERT INTO t VALUES (7, '2024-01-05')");
            hive.sql("ANALYZE TABLE t COMPUTE STATISTICS");
            assertThat(hive.sql(summary)).containsExactly("5, 100, 4, 5");

            hive.sql("TRUNCATE TABLE t");
            assertThat(hive.sql("SELECT count(*) FROM t")).containsExactly("0");
            assertThat(metastore.warehouse().resolve("t")).isEmptyDirectory();

            hive.sql("CREATE TABLE p (id int, day date) PARTITIONED BY (k string)");
            for (String key : List.of("a", "b", "c")) {
                hive.sql("LOAD DATA LOCAL INPATH '" + rows + "' INTO TABLE p PARTITION (k='" + key + "')");
            }
            hive.sql("TRUNCATE TABLE p PARTITION (k='b')");
            assertThat(hive.sql("SELECT k FROM p")).containsExactly("a", "c");
            hive.sql("TRUNCATE TABLE p");
            assertThat(hive.sql("SELECT k FROM p")).isEmpty();
            assertThat(hive.sql("SHOW PARTITIONS p")).containsExactly("k=a", "k=b", "k=c");
            assertThat(metastore.warehouse().resolve("p/k=c")).isEmptyDirectory();
            assertThat(hive.sql("SHOW TABLES")).containsExactly("p", "t");
        }
    }

    @Test
    void anOutdatedMaterializedViewAnswersNoQueryOnHive3() throws Exception {
        try (RealMetastore metastore = RealMetastore.start(HiveRelease.V3_1, folder.resolve("hive"));
                SqlSession hive = hive(metastore.uri(), TRANSACTIONS)) {
            hive.sql("CREATE TABLE t (id int) STORED AS ORC TBLPROPERTIES ('transactional'='true')");
            hive.sql("INSERT INTO t VALUES (1), (2)");
            hive.sql("CREATE MATERIALIZED VIEW v AS SELECT id FROM t WHERE id > 1");
            String query = "SELECT id FROM t WHERE id > 1";
            assertThat(hive.sql("EXPLAIN CBO " + query)).anyMatch(line -> line.contains("default, v"));

            hive.sql("INSERT INTO t VALUES (3)");

            assertThat(hive.sql(query)).containsExactlyInAnyOrder("2", "3");
        }
    }

    @Test
    void hive4ThatReports31KeepsWhatItCanDo() throws Exception {
        try (RealMetastore metastore = RealMetastore.start(HiveRelease.V4_0, folder.resolve("hive"));
                ThriftClient direct = ThriftClient.connect(metastore.port());
                SqlSession hive = hive(
                        "thrift://127.0.0.1:"
                                + disguise.primary("a", metastore.uri()).port(),
                        TRANSACTIONS)) {
            // Without the client's capabilities, the server would refuse it.
            hive.sql(
                    "CREATE TABLE t (id int) PARTITIONED BY (k string) STORED AS ORC TBLPROPERTIES ('transactional'='true')");
            hive.sql("INSERT INTO t PARTITION (k='a') VALUES (1), (2)");
            assertThat(hive.sql("SELECT id FROM t WHERE k LIKE 'a%'")).containsExactlyInAnyOrder("1", "2");
            assertThat(direct.get_partition("default", "t", List.of("a")).getWriteId())
                    .isPositive();

            hive.sql("CREATE EXTERNAL TABLE e (id int)");
            ColumnStatisticsObj id =
                    new ColumnStatisticsObj("id", "int", ColumnStatisticsData.longStats(new LongColumnStatsData(1, 2)));
            ColumnStatistics statistics =
                    new ColumnStatistics(new ColumnStatisticsDesc(true, "default", "e"), List.of(id));
            statistics.setEngine("impala");
            wd.client().update_table_column_statistics(statistics);
            TableStatsRequest request = new TableStatsRequest("default", "e", List.of("id"));
            assertThat(direct.get_table_statistics_req(request).getTableStats()).isEmpty();
            request.setEngine("impala");
            assertThat(direct.get_table_statistics_req(request).getTableStats()).hasSize(1);
        }
    }
}
