package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.Spark;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.glue.FakeGlue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark, Iceberg and Hive on a fake Glue, with default settings, through the packaged wd and the real SDK. */
@Tag("full")
class GlueIT {
    private static final String REGISTERED = """
            {'DatabaseName': 'bare', 'TableInput': {'Name': 'registered', 'TableType': 'EXTERNAL_TABLE', 'StorageDescriptor': {
              'SchemaReference': {'SchemaVersionNumber': 1}, 'Location': 'file:%s',
              'InputFormat': 'org.apache.hadoop.mapred.TextInputFormat',
              'OutputFormat': 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat',
              'SerdeInfo': {'SerializationLibrary': 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'}}}}
            """;

    @Test
    void enginesEndUpWithTheRowsThatTheyWrote(@TempDir Path folder) throws Exception {
        try (FakeGlue glue = new FakeGlue()) {
            glue.direct(
                    "CreateDatabase",
                    "{'DatabaseInput': {'Name': 'default', 'LocationUri': 'file:%s'}}"
                            .formatted(folder.resolve("lake")));
            String federation =
                    "primary-meta-store: {name: lake, access-control-type: READ_AND_WRITE_AND_CREATE, glue-config: "
                            + glue.config() + "}";
            WdConfig config = WdConfig.write(
                    Files.createDirectory(folder.resolve("conf")), "logging.level.root: debug\n", federation);
            Installation installation = Installation.unpack(Files.createDirectory(folder.resolve("wd")));

            try (RunningWd wd = installation.serve(config, GlueClientsIT.JAVA_OPTIONS);
                    SqlSession spark = Spark.start(wd.uri(), Files.createDirectory(folder.resolve("spark")))) {
                spark.sql("CREATE DATABASE db");
                for (String table : List.of("db.hive", "ice.db.iceberg")) {
                    String format = table.substring(table.lastIndexOf('.') + 1);
                    spark.sql("CREATE TABLE " + table + " (id INT, p STRING) USING " + format + " PARTITIONED BY (p)");
                    spark.sql("INSERT INTO " + table + " PARTITION (p = 'a') VALUES (1)");
                    spark.sql("INSERT INTO " + table + " PARTITION (p = 'b') VALUES (2)");

                    assertThat(spark.sql("SELECT * FROM " + table + " WHERE p > 'a'"))
                            .containsExactly("2, b");
                }
                assertThat(spark.sql("SHOW TABLES IN ice.db"))
                        .singleElement()
                        .asString()
                        .contains("iceberg");
                spark.sql("INSERT INTO db.hive PARTITION (p = 'eu_west') VALUES (3)");
                spark.sql("INSERT INTO db.hive PARTITION (p = 'euxwest') VALUES (4)");
                assertThat(spark.sql("SELECT id FROM db.hive WHERE startswith(p, 'eu_')"))
                        .containsExactly("3");

                for (String drop : List.of("ALTER TABLE db.hive DROP PARTITION (p = 'a')", "DROP TABLE db.hive")) {
                    assertThatThrownBy(() -> spark.sql(drop)).hasMessageContaining("glue-managed-files");
                }
                assertThat(spark.sql("SELECT id FROM db.hive")).containsExactlyInAnyOrder("1", "2", "3", "4");

                // Glue's databases often have no location.
                glue.direct("CreateDatabase", "{'DatabaseInput': {'Name': 'bare'}}");
                spark.sql("CREATE TABLE bare.t USING parquet AS SELECT 3 id");
                assertThat(spark.sql("SELECT * FROM bare.t")).containsExactly("3");
                assertThat(folder.resolve("lake/bare.db/t")).isNotEmptyDirectory();

                // Glue rejects an alter that has both a registered schema and columns.
                glue.direct("CreateTable", REGISTERED.formatted(folder.resolve("registered")));
                spark.sql("INSERT INTO bare.registered VALUES (1)");
                assertThat(spark.sql("SELECT * FROM bare.registered")).containsExactly("1");
                assertThat(glue.direct("GetTable", "{'DatabaseName': 'bare', 'Name': 'registered'}")
                                .findValues("SchemaReference"))
                        .hasSize(1);

                try (SqlSession hive =
                        Clients.hiveCli("2.3.10", Files.createDirectory(folder.resolve("hive2")), Map.of())) {
                    hive.connect(wd.uri());
                    hiveCountsWhatSparkInserts(hive, spark, "bare.older");
                }
                try (SqlSession hive =
                                Clients.hiveCli("4.0.1", Files.createDirectory(folder.resolve("hive4")), Map.of());
                        SqlSession spark4 =
                                Spark.start4(wd.uri(), Files.createDirectory(folder.resolve("spark4")), Map.of())) {
                    hive.connect(wd.uri());
                    hiveCountsWhatSparkInserts(hive, spark4, "bare.newer");
                }

                assertThat(glue.received("GetPartitions"))
                        .anyMatch(request -> request.path("Expression").asText().equals("p > 'a'"));
                assertThat(glue.received("UpdateTable")).isNotEmpty().allMatch(request -> request.has("VersionId"));
                assertThat(wd.process().log()).contains("lake").doesNotContain("fake-secret-key", "fake-session-token");
            }
        }
    }

    private static void hiveCountsWhatSparkInserts(SqlSession hive, SqlSession spark, String table) throws Exception {
        hive.sql("CREATE TABLE " + table + " (id INT)");
        spark.sql("INSERT INTO " + table + " VALUES (1), (2), (3)");
        assertThat(hive.sql("SELECT count(*) FROM " + table)).containsExactly("3");

        hive.sql("INSERT INTO " + table + " VALUES (4)");
        assertThat(hive.sql("SELECT count(*) + max(id) FROM " + table)).containsExactly("8");

        String parted = table + "_parted";
        hive.sql("CREATE TABLE " + parted + " (id INT) PARTITIONED BY (p STRING)");
        hive.sql("INSERT INTO " + parted + " PARTITION (p = 'a') VALUES (5)");
        hive.sql("INSERT INTO " + parted + " PARTITION (p = 'a') VALUES (7)");
        assertThat(hive.sql("SELECT min(id) + max(id) FROM " + parted)).containsExactly("12");
        spark.sql("INSERT INTO " + parted + " PARTITION (p = 'a') VALUES (9)");
        assertThat(hive.sql("SELECT count(*) FROM " + parted)).containsExactly("3");
        assertThat(hive.sql("SELECT max(id) FROM " + parted)).containsExactly("9");
    }
}
