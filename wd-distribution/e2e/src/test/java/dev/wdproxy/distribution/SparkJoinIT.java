package dev.wdproxy.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.Spark;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Real Spark, through the packaged wd, on a real Hive 3.1 primary and a real, read-only Hive 2.3. Both metastores have a
 * sales.customers and a sales.orders with rows of their own, so a call that goes to the wrong one gives wrong rows.
 */
class SparkJoinIT {
    @TempDir
    static Path folder;

    @AutoClose
    static RealMetastore primary;

    @AutoClose
    static RealMetastore legacy;

    static Installation installation;

    @BeforeAll
    static void startAndFillTheMetastores() throws Exception {
        installation = Installation.unpack(folder);
        Parallel.run(List.of(SparkJoinIT::startPrimary, SparkJoinIT::startLegacy));
    }

    private static RealMetastore startPrimary() throws Exception {
        primary = RealMetastore.start(HiveRelease.V3_1, folder.resolve("primary"));
        try (SqlSession spark = Spark.start(primary.uri(), folder.resolve("primary-writer"))) {
            spark.sql("CREATE DATABASE sales");
            createCustomers(spark, "(1, 'alice'), (2, 'bob'), (3, 'carol')");
            createOrders(spark, "sales", "(1, 9000, 2024)");
        }
        return primary;
    }

    private static RealMetastore startLegacy() throws Exception {
        legacy = RealMetastore.start(HiveRelease.V2_3, folder.resolve("legacy"));
        try (SqlSession spark = Spark.start(legacy.uri(), folder.resolve("legacy-writer"))) {
            spark.sql("CREATE DATABASE sales");
            createCustomers(spark, "(1, 'namesake 1'), (2, 'namesake 2'), (3, 'namesake 3')");
            createOrders(spark, "sales", "(1, 10, 2023), (1, 20, 2024), (1, 5, 2024), (2, 40, 2024), (3, 80, 2023)");
            spark.sql("CREATE DATABASE archive");
            createOrders(spark, "archive", "(2, 100, 2023), (2, 200, 2024), (3, 400, 2024), (3, 50, 2024)");
        }
        return legacy;
    }

    private static void createCustomers(SqlSession spark, String rows) throws Exception {
        spark.sql("CREATE TABLE sales.customers (id INT, name STRING) STORED AS PARQUET");
        spark.sql("INSERT INTO sales.customers VALUES " + rows);
    }

    private static void createOrders(SqlSession spark, String database, String rows) throws Exception {
        spark.sql("SET hive.exec.dynamic.partition.mode=nonstrict");
        spark.sql("CREATE TABLE " + database
                + ".orders (customer_id INT, amount INT) PARTITIONED BY (year INT) STORED AS ORC");
        spark.sql("INSERT INTO " + database + ".orders VALUES " + rows);
    }

    @Nested
    class Prefixed extends Federation {
        Prefixed() {
            super("PREFIXED", "database-prefix: legacy_", "legacy_sales", "sales");
        }

        @Override
        List<String> databases() {
            return List.of("default", "sales", "legacy_archive", "legacy_default", "legacy_sales");
        }

        @Override
        List<String> totals() {
            return List.of("alice, 35", "bob, 40", "carol, 80");
        }

        @Override
        List<String> totalsOf2024() {
            return List.of("alice, 25", "bob, 40");
        }

        @Test
        void thePrefixChoosesBetweenNamesakes() throws Exception {
            assertThat(spark.sql("""
                            SELECT p.name, l.name FROM sales.customers p
                            JOIN legacy_sales.customers l ON l.id = p.id WHERE p.id = 2""")).containsExactly("bob, namesake 2");
        }
    }

    @Nested
    class Manual extends Federation {
        Manual() {
            super("MANUAL", "mapped-databases: [archive]", "archive", "archive");
        }

        @Override
        List<String> databases() {
            return List.of("default", "sales", "archive");
        }

        @Override
        List<String> totals() {
            return List.of("bob, 300", "carol, 450");
        }

        @Override
        List<String> totalsOf2024() {
            return List.of("bob, 200", "carol, 450");
        }
    }

    /** What holds in both modes. One wd and one Spark serve all the tests of a mode. */
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Federation {
        private final String resolution;
        private final String legacySetting;
        private final String clientName;
        private final String ownName;

        @AutoClose
        RunningWd wd;

        @AutoClose
        SqlSession spark;

        /** The two names are those of the legacy database whose orders are joined. */
        Federation(String resolution, String legacySetting, String clientName, String ownName) {
            this.resolution = resolution;
            this.legacySetting = legacySetting;
            this.clientName = clientName;
            this.ownName = ownName;
        }

        abstract List<String> databases();

        abstract List<String> totals();

        abstract List<String> totalsOf2024();

        @BeforeAll
        void startWdAndSpark() throws Exception {
            Path home = folder.resolve(resolution);
            wd = installation.serve(
                    WdConfig.write(home.resolve("wd"), "database-resolution: " + resolution, """
                    primary-meta-store:
                      name: primary
                      remote-meta-store-uris: %s
                      access-control-type: READ_AND_WRITE_AND_CREATE
                    federated-meta-stores:
                      - name: legacy
                        remote-meta-store-uris: %s
                        %s
                    """.formatted(
                                    primary.uri(), legacy.uri(), legacySetting)));
            spark = Spark.start(wd.uri(), home.resolve("spark"));
        }

        @Test
        void listsTheDatabasesOfBothMetastores() throws Exception {
            assertThat(spark.sql("SHOW DATABASES")).containsExactlyInAnyOrderElementsOf(databases());
        }

        @Test
        void joinsParquetOnThePrimaryWithPartitionedOrcOnTheOther() throws Exception {
            assertThat(spark.sql(join(""))).isEqualTo(totals());
        }

        @Test
        void aPartitionFilterReachesTheOwnerInItsOwnNames() throws Exception {
            int logged = legacy.process().log().length();

            assertThat(spark.sql(join("WHERE o.year = 2024"))).isEqualTo(totalsOf2024());

            assertThat(legacy.process().log().substring(logged))
                    .contains("get_partitions_by_filter : db=" + ownName + " tbl=orders");
        }

        @Test
        void storesAJoinOnThePrimary() throws Exception {
            spark.sql("CREATE TABLE sales.totals STORED AS PARQUET AS " + join(""));
            try (ThriftClient direct = ThriftClient.connect(primary.port())) {
                assertThat(direct.get_all_tables("sales")).contains("totals");
                assertThat(spark.sql("SELECT * FROM sales.totals ORDER BY name"))
                        .isEqualTo(totals());
            } finally {
                spark.sql("DROP TABLE sales.totals");
            }
        }

        @ParameterizedTest
        @ValueSource(
                strings = {
                    "DROP TABLE %s.orders",
                    "ALTER TABLE %s.orders DROP PARTITION (year = 2024)",
                    "ALTER TABLE %s.orders ADD PARTITION (year = 2025)",
                    "ALTER TABLE %1$s.orders RENAME TO %1$s.renamed",
                    "CREATE TABLE %s.added (id INT) STORED AS ORC",
                    "DROP DATABASE %s CASCADE"
                })
        void refusesAWriteToTheReadOnlyMetastore(String statement) throws Exception {
            try (ThriftClient direct = ThriftClient.connect(legacy.port())) {
                List<String> tables = direct.get_all_tables(ownName);

                assertThatThrownBy(() -> spark.sql(statement.formatted(clientName)))
                        .isInstanceOf(SQLException.class)
                        .hasMessageContainingAll("access-control", "legacy");

                assertThat(direct.get_all_tables(ownName)).isEqualTo(tables);
                assertThat(direct.get_partition_names(ownName, "orders", (short) -1))
                        .containsExactly("year=2023", "year=2024");
            }
            spark.sql("REFRESH TABLE " + clientName + ".orders");
            assertThat(spark.sql(join(""))).isEqualTo(totals());
        }

        private String join(String filter) {
            return """
                    SELECT c.name, sum(o.amount) AS total FROM sales.customers c
                    JOIN %s.orders o ON o.customer_id = c.id %s GROUP BY c.name ORDER BY c.name""".formatted(clientName, filter);
        }
    }
}
