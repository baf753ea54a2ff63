package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.glue.FakeGlue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hive's clients, Trino and wd's commands on one packaged wd, with a fake Glue as its primary and one behind a prefix. */
@Tag("full")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class GlueClientsIT {
    static final String JAVA_OPTIONS = FakeGlue.sdkProperties().entrySet().stream()
            .map(property -> "-D" + property)
            .collect(Collectors.joining(" ", "-XX:TieredStopAtLevel=1 ", ""));

    private static final String DEFAULT = "__HIVE_DEFAULT_PARTITION__";

    private final FakeGlue lake = new FakeGlue();
    private final FakeGlue far = new FakeGlue();
    private Path folder;
    private Installation installation;
    private WdConfig config;
    private RunningWd wd;

    @BeforeAll
    void start(@TempDir Path temporary) throws Exception {
        folder = temporary;
        lake.direct("CreateDatabase", "{'DatabaseInput': {'Name': 'default'}}");
        String files = "glue-managed-files: delete, glue-locations: ['file:" + folder + "']";
        config = WdConfig.write(folder.resolve("conf"), "database-resolution: PREFIXED", """
                primary-meta-store: {name: lake, glue-config: %s, access-control-type: READ_AND_WRITE_AND_CREATE, %s}
                federated-meta-stores:
                - {name: far, glue-config: %s, %s, %s}
                """.formatted(
                        lake.config(), files, far.config(), Estate.WRITABLE, files));
        installation = Installation.unpack(folder.resolve("wd"));
        wd = installation.serve(config, JAVA_OPTIONS);
    }

    @AfterAll
    void stop() {
        try (lake;
                far) {
            if (wd != null) {
                wd.close();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"2.3.10", "3.1.3", "4.0.1", "4.1.0"})
    void hivesClientReadsAndWrites(String version) throws Exception {
        String name = "v" + version.replace(".", "");
        try (SqlSession client = Clients.hiveClient(version, Files.createDirectory(folder.resolve(name)))) {
            client.connect(wd.uri());
            for (Use use : inBothRoles(client, name)) {
                tablesAndViews(use);
                partitions(use, version.startsWith("4") ? "%" : ".*");
                statistics(use);
                functions(use);
                use.run("dropTable $db t");
                assertThat(use.stored("GetTables").findValuesAsText("TableType"))
                        .containsExactly("VIRTUAL_VIEW");
                assertThatThrownBy(() -> use.run("getTable $db t")).hasMessageStartingWith("NoSuchObjectException");
            }

            client.sql("createDatabase made");
            assertThat(lake.direct("GetDatabases", "{}").findValuesAsText("Name"))
                    .contains("made");
            client.sql("dropDatabase made");
            client.sql("dropDatabase " + name);
            assertThat(lake.direct("GetDatabases", "{}").findValuesAsText("Name"))
                    .doesNotContain("made", name);
        }
    }

    private static void tablesAndViews(Use use) throws Exception {
        String db = use.db();
        assertThat(use.run("getAllDatabases")).contains(db);
        assertThat(use.run("getDatabases $db*")).containsExactly(db);
        assertThat(use.run("getDatabase $db")).containsExactly(db);

        use.run("createTable $db t");
        use.run("createView $db v SELECT `id` FROM `$db`.`t`");
        use.run("alter_table $db t altered");
        assertThat(use.stored("GetTable").at("/Table/Parameters/comment").asText())
                .isEqualTo("altered");
        assertThat(use.stored("GetTables").findValuesAsText("ViewExpandedText"))
                .containsExactly("SELECT `id` FROM `" + use.ownName() + "`.`t`");

        assertThat(use.run("getAllTables $db")).containsExactly("t", "v");
        assertThat(use.run("getTables $db t*")).containsExactly("t");
        assertThat(use.run("getViews $db")).containsExactly("v");
        assertThat(use.run("getViewText $db v")).containsExactly("SELECT `id` FROM `" + db + "`.`t`");
        assertThat(use.run("getTableObjectsByName $db t")).containsExactly(db + ".t");
        assertThat(use.run("getTableMeta $db *")).containsExactly(db + ".t", db + ".v");
        assertThat(use.run("getSchema $db t")).containsExactly("id", "p");
        assertThat(use.run("tableExists $db absent")).containsExactly("false");
    }

    private static void partitions(Use use, String anyText) throws Exception {
        use.run("add_partitions $db t a b");
        use.glue().direct("BatchCreatePartition", use.request("'PartitionInputList': [{'Values': ['']}]"));
        String empty = use.db() + ".t/";
        String a = empty + "a";
        String b = empty + "b";

        assertThat(use.run("listPartitionNames $db t")).containsExactly("p=" + DEFAULT, "p=a", "p=b");
        assertThat(use.run("listPartitionValues $db t")).containsExactly(DEFAULT, "a", "b");
        assertThat(use.run("listPartitions $db t")).containsExactly(empty, a, b);
        assertThat(use.run("getPartition $db t a")).containsExactly(a);
        assertThat(use.run("getPartitionByName $db t p=" + DEFAULT)).containsExactly(empty);
        assertThat(use.run("getPartitionsByNames $db t p=b p=z")).containsExactly(b);
        assertThat(use.run("listPartitionsByValues $db t b")).containsExactly(b);
        assertThat(use.run("listPartitionNamesByValues $db t a")).containsExactly("p=a");
        assertThat(use.run("listPartitionsByFilter $db t p > 'a'")).containsExactly(b);
        assertThat(use.run("listPartitionsByFilter $db t p like 'a" + anyText + "'"))
                .containsExactly(a);
        assertThat(use.run("listPartitionsByExpr $db t b")).containsExactly(b);
        assertThatThrownBy(() -> use.run("getPartition $db t z")).hasMessageStartingWith("NoSuchObjectException");

        use.run("alter_partition $db t a altered");
        use.run("dropPartition $db t b");
        use.run("dropPartitionByName $db t p=" + DEFAULT);
        assertThat(use.stored("GetPartitions").path("Partitions"))
                .singleElement()
                .satisfies(left -> {
                    assertThat(left.at("/Values/0").asText()).isEqualTo("a");
                    assertThat(left.at("/Parameters/comment").asText()).isEqualTo("altered");
                });
    }

    private static void statistics(Use use) throws Exception {
        use.run("updateColumnStatistics $db t 7");
        use.run("updateColumnStatistics $db t 3 p=a");
        assertThat(use.run("getColumnStatistics $db t")).containsExactly("7");
        assertThat(use.run("getColumnStatistics $db t p=a")).containsExactly("3");

        use.run("deleteColumnStatistics $db t p=a");
        assertThat(use.run("getColumnStatistics $db t p=a")).isEmpty();
        assertThat(use.run("getColumnStatistics $db t")).containsExactly("7");
        use.run("deleteColumnStatistics $db t");
        assertThat(use.run("getColumnStatistics $db t")).isEmpty();
    }

    private static void functions(Use use) throws Exception {
        use.glue()
                .direct(
                        "CreateUserDefinedFunction",
                        use.request("'FunctionInput': {'FunctionName': 'f', 'ClassName': 'example.Udf'}"));

        assertThat(use.run("getFunctions $db")).containsExactly("f");
        assertThat(use.run("getFunction $db f")).containsExactly("example.Udf");
        assertThat(use.run("getAllFunctions")).contains(use.db() + ".f");
        use.run("createFunction $db g");
        use.run("dropFunction $db f");
        assertThat(use.run("getFunctions $db")).containsExactly("g");
    }

    @Test
    void trinoReadsAndWrites() throws Exception {
        try (SqlSession trino = Clients.trino(Files.createDirectory(folder.resolve("trino")))) {
            trino.connect(wd.uri());
            for (Use use : inBothRoles(trino, "trino")) {
                assertThat(use.run("SHOW SCHEMAS LIKE '$db'")).containsExactly(use.db());
                use.run(
                        "CREATE TABLE $db.t (id int, p varchar) WITH (format = 'PARQUET', partitioned_by = ARRAY['p'])");
                use.run("INSERT INTO $db.t VALUES (1, 'a'), (2, 'b'), (3, NULL)");
                use.run("INSERT INTO $db.t VALUES (4, 'a')");
                use.run("CREATE TABLE $db.flat WITH (format = 'PARQUET') AS SELECT 5 id");
                use.run("CREATE VIEW $db.v AS SELECT * FROM $db.\"t$partitions\"");

                assertThat(use.run("SHOW TABLES IN $db")).containsExactly("flat", "t", "v");
                assertThat(use.run("SELECT table_name FROM information_schema.views WHERE table_schema = '$db'"))
                        .containsExactly("v");
                assertThat(use.run("SELECT column_name FROM information_schema.columns WHERE table_schema = '$db'"))
                        .containsExactlyInAnyOrder("id", "id", "p", "p");
                assertThat(use.run("SELECT * FROM $db.v")).containsExactlyInAnyOrder("a", "b", "null");
                assertThat(use.run("SHOW STATS FOR (SELECT * FROM $db.t WHERE p = 'a')"))
                        .contains("id, null, 1.0, 0.0, null, 1, 4");
                assertThat(use.run("SHOW STATS FOR $db.flat")).contains("id, null, 1.0, 0.0, null, 5, 5");

                use.run("COMMENT ON TABLE $db.t IS 'altered'");
                use.run("ALTER TABLE $db.t ADD COLUMN extra int");
                use.run("DELETE FROM $db.t WHERE p = 'b' OR p IS NULL");
                JsonNode table = use.stored("GetTable").path("Table");
                assertThat(table.at("/Parameters/comment").asText()).isEqualTo("altered");
                assertThat(table.at("/StorageDescriptor/Columns").findValuesAsText("Name"))
                        .containsExactly("id", "extra");
                assertThat(use.stored("GetPartitions").findValues("Values")).hasToString("[[\"a\"]]");

                use.run("DROP VIEW $db.v");
                use.run("DROP TABLE $db.t");
                use.run("DROP TABLE $db.flat");
                assertThat(use.stored("GetTables").path("TableList")).isEmpty();
            }

            trino.sql("CREATE SCHEMA by_trino");
            assertThat(lake.direct("GetDatabases", "{}").findValuesAsText("Name"))
                    .contains("by_trino");
            trino.sql("DROP SCHEMA by_trino");
            assertThat(lake.direct("GetDatabases", "{}").findValuesAsText("Name"))
                    .doesNotContain("by_trino");
        }
    }

    @Test
    void anAssemblyKeepsGlueAndCanCheckAndExplain() throws Exception {
        far.direct("CreateDatabase", "{'DatabaseInput': {'Name': 'logs'}}");
        far.direct("CreateTable", "{'DatabaseName': 'logs', 'TableInput': {'Name': 't'}}");
        Path archive = folder.resolve("slim.tgz");
        command(installation, "assemble", "-o", archive.toString());
        Child.run(
                "tar",
                new ProcessBuilder("tar", "-xzf", archive.toString(), "-C", folder.toString()),
                folder.resolve("tar.log"));
        Installation slim = new Installation(folder.resolve("wd-" + Build.version()));

        assertThat(slim.home().resolve("plugins").toFile().list())
                .contains("glue", "hive-compat")
                .doesNotContain("kerberos");
        assertThat(command(slim, "check", "--connect"))
                .contains("AWS Glue at " + lake.url() + ": Hive 2.3", "AWS Glue at " + far.url() + ": Hive 2.3");
        assertThat(command(slim, "explain", "far_logs.t"))
                .containsSubsequence("Owner:     far", "Own name:  logs.t", "Writable:  yes", "Exists:    yes");
        assertThat(far.received("UpdateTable"))
                .noneMatch(request -> request.path("DatabaseName").asText().equals("logs"));

        far.next("GetDatabases", FakeGlue.error(400, "AccessDeniedException", "no listing"));
        assertThatThrownBy(() -> command(slim, "check", "--connect")).hasMessageContaining("Permission denied by Glue");
    }

    private String command(Installation of, String... arguments) throws Exception {
        ProcessBuilder command = Installation.script(of.home().resolve("bin/wd"), config, arguments);
        command.environment().put("JAVA_OPTS", JAVA_OPTIONS);
        Path log = Files.createTempFile(folder, arguments[0], ".log");
        Child.run("wd " + arguments[0], command, log);
        return Files.readString(log);
    }

    /** Makes a database of that name in each catalog. */
    private List<Use> inBothRoles(SqlSession client, String name) throws IOException {
        for (FakeGlue glue : List.of(lake, far)) {
            glue.direct(
                    "CreateDatabase",
                    "{'DatabaseInput': {'Name': '%s', 'LocationUri': '%s'}}"
                            .formatted(
                                    name,
                                    Files.createTempDirectory(folder, name).toUri()));
        }
        return List.of(new Use(client, name, lake, name), new Use(client, "far_" + name, far, name));
    }

    /** A client's use of one database, which it calls {@code db}. */
    private record Use(SqlSession client, String db, FakeGlue glue, String ownName) {
        List<String> run(String statement) throws Exception {
            return client.sql(statement.replace("$db", db));
        }

        /** Asks Glue, past wd, about the database or its table t. */
        JsonNode stored(String action) throws IOException {
            return glue.direct(action, request("'Name': 't'"));
        }

        String request(String fields) {
            return "{'DatabaseName': '%s', 'TableName': 't', %s}".formatted(ownName, fields);
        }
    }
}
