package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.Spark;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.Tables;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import java.sql.SQLException;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real engines that may read and write one federated database, but for one table, and have no rule on the primary. */
@Tag("full")
class UserPolicyIT {
    private static final HiveRelease PRIMARY = HiveRelease.V4_0;
    private static final HiveRelease OWNER = HiveRelease.V3_1;

    private static Estate estate;
    private static String db;

    @AutoClose
    static RunningWd wd;

    @BeforeAll
    static void start() throws Exception {
        estate = Estate.shared();
        String own = estate.createDatabase(OWNER);
        db = "b_" + own;
        try (ThriftClient direct = estate.direct(OWNER)) {
            direct.create_table(Tables.partitioned(own, "open"));
            direct.create_table(Tables.partitioned(own, "secret"));
        }
        String server = """
                database-resolution: PREFIXED
                user-policy:
                  trust-set-ugi: true
                  host-groups: {}
                  rules:
                  - {allow: [read, write], networks: [127.0.0.0/8], metastores: [b], databases: [%s]}
                  - {deny: [read], users: ['*'], tables: [secret]}
                  - {allow: [drop], groups: [wd-test-admins]}
                """.formatted(own);
        String federation = """
                primary-meta-store: {name: a, remote-meta-store-uris: '%s', access-control-type: READ_AND_WRITE_AND_CREATE}
                federated-meta-stores: [{name: b, remote-meta-store-uris: '%s', %s}]
                """.formatted(
                        estate.metastore(PRIMARY).uri(), estate.metastore(OWNER).uri(), Estate.WRITABLE);
        wd = Installation.unpack(estate.folder("policy"))
                .serve(WdConfig.write(estate.folder("policy-wd"), server, federation));
    }

    @Test
    void sparkCreatesFillsAndAltersTablesButDropsNone() throws Exception {
        try (SqlSession spark = Spark.start(wd.uri(), estate.folder("spark"))) {
            assertThat(spark.sql("SHOW DATABASES")).containsExactly(db);
            for (String table : List.of(db + ".hive", db + ".spark", "ice." + db + ".iceberg")) {
                String format = table.endsWith(".spark") ? "parquet" : table.substring(table.lastIndexOf('.') + 1);
                spark.sql("CREATE TABLE " + table + " (id INT, p STRING) USING " + format + " PARTITIONED BY (p)");
                spark.sql("INSERT INTO " + table + " PARTITION (p = 'a') VALUES (1)");
                spark.sql("INSERT INTO " + table + " PARTITION (p = 'a') VALUES (2)");
                spark.sql("ALTER TABLE " + table + " SET TBLPROPERTIES ('k' = 'v')");

                assertThatThrownBy(() -> spark.sql("DROP TABLE " + table)).isInstanceOf(SQLException.class);
                assertThat(spark.sql("SELECT * FROM " + table)).containsExactlyInAnyOrder("1, a", "2, a");
            }
            assertThatThrownBy(() -> spark.sql("SELECT * FROM " + db + ".secret"))
                    .hasMessageContaining("NOT_FOUND");
        }
    }

    @Test
    void hiveTakesAndReleasesItsLocksOnThePrimary() throws Exception {
        try (SqlSession hive = Clients.hiveCli("4.0.1", estate.folder("cli"));
                ThriftClient primary = estate.direct(PRIMARY)) {
            hive.connect(wd.uri());

            assertThat(hive.sql("SELECT 1")).containsExactly("1");
            assertThat(hive.sql("SELECT * FROM " + db + ".open")).isEmpty();
            assertThat(hive.sql("SHOW TABLES IN " + db)).contains("open").doesNotContain("secret");
            assertThat(primary.show_locks(new ShowLocksRequest()).getLocks())
                    .noneMatch(lock -> lock.getDbname().equals(db));
        }
    }

    @Test
    void trinoListsAndWrites() throws Exception {
        try (SqlSession trino = Clients.trino(estate.folder("trino"))) {
            trino.connect(wd.uri());

            trino.sql("CREATE TABLE " + db + ".trino (id int, p varchar) WITH (partitioned_by = ARRAY['p'])");
            trino.sql("INSERT INTO " + db + ".trino VALUES (1, 'a'), (2, 'b')");
            trino.sql("INSERT INTO " + db + ".trino VALUES (3, 'a'), (4, 'b')");

            assertThat(trino.sql("SHOW SCHEMAS")).containsExactlyInAnyOrder(db, "information_schema");
            assertThat(trino.sql("SHOW TABLES IN " + db))
                    .contains("open", "trino")
                    .doesNotContain("secret");
        }
    }
}
