package dev.wdproxy.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.cli.Shell.Outcome;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.loader.PluginLoader;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_req_args;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainTest extends CommandTest {
    @AutoClose
    final FakeMetastore a = fake("sales", "open", "b_logs");

    @AutoClose
    final FakeMetastore b = fake("sales", "logs", "secret", "old");

    private static FakeMetastore fake(String... databases) {
        FakeMetastore.Builder fake = FakeMetastore.builder();
        for (String name : databases) {
            fake.database(name, database -> database.table("t").table("private_t"));
        }
        return fake.start();
    }

    private void federate(String resolution) throws IOException {
        shell.configure("database-resolution: " + resolution, """
                primary-meta-store:
                  name: a
                  remote-meta-store-uris: %s
                  access-control-type: READ_AND_WRITE_AND_CREATE_ON_DATABASE_WHITELIST
                  writable-database-white-list: [open]
                federated-meta-stores:
                - name: b
                  remote-meta-store-uris: %s
                  database-prefix: b_
                  mapped-databases:
                  - old
                  - (sales|logs)
                  database-name-mapping:
                    old: archive
                    logs: events
                  mapped-tables:
                  - {database: old, mapped-tables: [t]}
                  - {database: logs, mapped-tables: [t]}
                  access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST
                  writable-database-white-list:
                  - other
                  - lo.*
                """.formatted(a.uri(), b.uri()));
    }

    private Proxy serve() {
        return Proxy.start(
                Sources.of(Source.of(folder.resolve("server.yml")), Source.of(shell.federation())),
                PluginLoader.load(home.resolve("plugins"), Proxy.version()),
                home);
    }

    private String explain(String name) {
        return shell.onFiles("explain", name).out().replace(folder + "/", "");
    }

    @Test
    void citesTheLineOfEachRule() throws Exception {
        federate("PREFIXED");

        assertThat(explain("B_Events.T")).isEqualTo("""
                b_events.t
                  Owner:     b
                      federation.yml:9: 'b_', the database-prefix of 'b', is the longest that starts the name
                  Own name:  logs.t
                      federation.yml:15: 'logs' has the alias 'events'; clients see it as 'b_logs' and 'b_events'
                      federation.yml:9: the prefix 'b_' is taken off
                  Visible:   yes
                      federation.yml:12: '(sales|logs)' in the mapped-databases of 'b' matches 'logs'
                      federation.yml:18: 't' in the mapped-tables of 'logs' matches 't'
                  Writable:  yes
                      federation.yml:19: access-control-type is READ_AND_WRITE_ON_DATABASE_WHITELIST
                      federation.yml:22: 'lo.*' in writable-database-white-list matches 'logs'
                  Exists:    yes
                """);
        assertThat(explain("b_secret"))
                .containsSubsequence(
                        "Owner:     none", "Visible:   no", "federation.yml:10: no entry", "Writable:  no");
        assertThat(explain("b_old.private_t")).containsSubsequence("Visible:   no", "federation.yml:17: no entry");
        assertThat(explain("absent")).containsSubsequence("Owner:     a", "Visible:   yes", "Exists:    no");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PREFIXED", "MANUAL"})
    void verdictsAgreeWithRealCalls(String resolution) throws Exception {
        federate(resolution);
        Set<String> kinds = new HashSet<>();
        try (Proxy proxy = serve()) {
            Iface client = proxy.client(Caller.INTERNAL);
            client.create_database(new Database("made", "", null, Map.of()));
            List<String> databases = resolution.equals("MANUAL")
                    ? List.of("sales", "open", "logs", "events", "archive", "b_logs")
                    : List.of("sales", "open", "b_sales", "b_logs", "b_events", "b_archive", "b_secret");
            kinds.add(compare(client, "made", null));
            for (String database : databases) {
                for (String table : Arrays.asList(null, "t", "private_t")) {
                    kinds.add(compare(client, database, table));
                }
            }
        }
        assertThat(kinds).containsExactlyInAnyOrder("YES YES", "YES NO", "NO NO");
        assertThat(explain("made")).contains("state store: 'made' was created through wd");
    }

    private String compare(Iface client, String database, @Nullable String table) throws Exception {
        String name = table == null ? database : database + "." + table;
        JsonNode said = shell.onFiles("explain", name, "--json").json();
        a.clearReceivedCalls();
        b.clearReceivedCalls();

        Throwable unread = catchThrowable(() -> {
            if (table == null) {
                client.get_database(database);
            } else {
                client.get_table_req(new GetTableRequest(database, table));
            }
        });
        assertThat(said.at("/visible/answer").asText()).as(name).isEqualTo(unread == null ? "YES" : "NO");
        if (unread == null) {
            ReceivedCall arrived = (said.get("owner").asText().equals("a") ? a : b)
                    .receivedCalls().stream()
                            .filter(call -> call.method().equals(table == null ? "get_database" : "get_table_req"))
                            .findFirst()
                            .orElseThrow();
            String own = table == null
                    ? arrived.arguments(get_database_args.class).getName()
                    : arrived.arguments(get_table_req_args.class).getReq().getDbName() + "." + table;
            assertThat(said.get("ownName").asText()).as(name).isEqualTo(own);
        }

        Throwable unwritten = catchThrowable(() -> {
            if (table == null) {
                client.alter_database(database, new Database(database, "changed", null, Map.of()));
            } else {
                // One that cannot be read cannot be altered, but a drop needs only its name.
                if (unread == null) {
                    client.alter_table(
                            database,
                            table,
                            client.get_table_req(new GetTableRequest(database, table))
                                    .getTable());
                } else {
                    client.drop_table(database, table, false);
                }
            }
        });
        assertThat(said.at("/writable/answer").asText())
                .as("%s: %s", name, unwritten)
                .isEqualTo(unwritten == null ? "YES" : "NO");
        return said.at("/visible/answer").asText() + " "
                + said.at("/writable/answer").asText();
    }

    @Test
    void saysWhenAVerdictNeedsAMetastoreThatIsDown() throws Exception {
        federate("MANUAL");
        a.stop();

        Outcome contested = shell.onFiles("explain", "sales");
        Outcome settled = shell.onFiles("explain", "open");

        assertThat(contested.status()).isEqualTo(3);
        assertThat(contested.out()).contains("Owner:     unknown (metastore 'a' is unavailable", "Writable:  unknown");
        assertThat(settled.status()).isZero();
        assertThat(settled.out()).contains("Writable:  yes", "Exists:    unknown (metastore 'a' is unavailable");
    }

    @Test
    void pluginsThatExplainNothingStillDecideAndCannotWrite() throws Exception {
        Path own = Files.createDirectories(folder.resolve("home/plugins/meddler"));
        Files.copy(shell.ownPlugin("Meddler", """
                context.intercept(Stage.GUARD, (call, chain) -> {
                    if (call.writes()) chain.client(call).drop_table("sales", "t", false);
                    return chain.proceed(call);
                });
                context.intercept(Stage.SHAPE, (call, chain) ->
                    call.writes() ? chain.proceed(call) : call.notFound(call.targets().get(0)));
                """), own.resolve("meddler.jar"));
        shell.configure("unguarded: true", PRIMARY.replace("thrift://localhost:9083", a.uri()));

        Outcome outcome = new Shell(folder.resolve("home"), folder).onFiles("explain", "sales.t");

        assertThat(outcome.out())
                .contains("Visible:   no (a plugin behind the guards", "Writable:  unknown (a plugin tried drop_table");
        assertThat(a.direct().get_all_tables("sales")).contains("t");
    }
}
