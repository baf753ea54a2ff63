package dev.wdproxy.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wdproxy.runtime.cli.Shell.Outcome;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckTest extends CommandTest {
    @AutoClose
    final FakeMetastore a = FakeMetastore.builder()
            .version(HiveVersion.V3_1)
            .database("sales")
            .database("b_sales")
            .database("b_only")
            .start();

    @AutoClose
    final FakeMetastore b = FakeMetastore.builder()
            .version(HiveVersion.V2_3)
            .database("sales")
            .database("logs")
            .database("events")
            .start();

    private void federate(String server, String keysOfB) throws IOException {
        shell.configure(server, """
                primary-meta-store:
                  name: a
                  remote-meta-store-uris: %s
                  access-control-type: READ_AND_WRITE_AND_CREATE_ON_DATABASE_WHITELIST
                federated-meta-stores:
                - name: b
                  remote-meta-store-uris: %s
                """.formatted(a.uri(), b.uri()) + keysOfB.indent(2));
    }

    @Test
    void plainCheckPrintsTheChainAndContactsNobody() throws Exception {
        federate("", "mapped-databases: [logs]");

        Outcome check = shell.onFiles("check");

        assertThat(check.status()).as("%s", check).isZero();
        assertThat(check.out())
                .containsSubsequence(
                        "OBSERVE metrics", "ROUTE database-resolver", "ROUTED view-rewriter", "GUARD access-control");
        assertThat(a.acceptedConnections() + b.acceptedConnections()).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bind-address=192.0.2.1        | bind-address: '192.0.2.1' is not an address of this machine
            server.address=192.0.2.1      | server.address: '192.0.2.1' is not an address of this machine
            bind-address=[::g]            | is no address
            port=18000                    | 18000 is an HTTP port too
            state-dir=HERE/text.xml/state | state-dir:
            spill.dir=HERE/absent         | spill.dir:
            logging.config=HERE/text.xml  | is not a Log4j 2 configuration
            audit-log.file=HERE/no/audit  | audit-log.file: cannot be written
            """)
    void findsWhatWouldStopAStart(String override, String expected) throws Exception {
        federate("", "");
        Shell.write(folder.resolve("text.xml"), "not XML");

        Outcome check = shell.onFiles("check", "--" + override.replace("HERE", folder.toString()));

        assertThat(check.status()).as("%s", check).isEqualTo(2);
        assertThat(check.err()).contains("command line: ", expected);
        assertThat(check.out()).doesNotContain("valid");
    }

    @Test
    void namesARestrictedDatabaseThatDoesNotExistAndAFileWithoutTheMark() throws Exception {
        federate("", "mapped-tables:\n- {database: logs, mapped-tables: [t]}\n- {database: log, mapped-tables: [t]}");

        Outcome check = shell.onFiles("check", "--connect");

        assertThat(check.out().lines())
                .filteredOn(line -> line.contains("missing: "))
                .singleElement()
                .asString()
                .contains("federation.yml:10: mapped-tables restricts the database 'log', which does not exist on 'b'");
        assertThat(check.out()).contains("federation.yml does not end with the line '...'");
        Files.writeString(shell.federation(), Files.readString(shell.federation()) + "...\n");
        assertThat(shell.onFiles("check").out()).doesNotContain("federation.yml does not end");
    }

    @Test
    void aRuleForTheTablesOfAnUnmappedDatabaseIsAMistake() throws Exception {
        federate("", "mapped-databases: [sales]\nmapped-tables: [{database: sale, mapped-tables: [t]}]");

        Outcome check = shell.onFiles("check");

        assertThat(check.status()).as("%s", check).isEqualTo(2);
        assertThat(check.err()).contains("'sale' is not among the mapped-databases");
    }

    @Test
    void aRestrictingKeyWithNoValueIsAMistake() throws Exception {
        federate("", "mapped-databases:");

        Outcome check = shell.onFiles("check");

        assertThat(check.status()).as("%s", check).isEqualTo(2);
        assertThat(check.err()).contains("write [] for none, or leave it out for all");
    }

    @Test
    void theAdminApiNeedsTheStateDirIfItsChangesAreKept() throws Exception {
        shell.configure("", PRIMARY);
        Shell.write(folder.resolve("state"), "no folder");

        Outcome kept = shell.onFiles("check", "--admin-token=t");
        Outcome unkept = shell.onFiles("check", "--admin-token=t", "--yaml-storage.overwrite-config-on-shutdown=false");

        assertThat(kept.status()).as("%s", kept).isEqualTo(2);
        assertThat(kept.err()).contains("state-dir: ", "is not writable");
        assertThat(unkept.status()).as("%s", unkept).isZero();
        assertThat(shell.onFiles("check").status()).isZero();
    }

    @Test
    void besideALiveWdNothingIsBoundWrittenOrSentButReads() throws Exception {
        Path log4j = Shell.write(folder.resolve("log4j2.xml"), """
                <Configuration><Appenders><File name="f" fileName="%s/wd.log"/></Appenders>
                <Loggers><Root level="info"><AppenderRef ref="f"/></Root></Loggers></Configuration>
                """.formatted(folder));
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            federate("""
                    port: %d
                    logging.config: %s
                    audit-log.file: %s/audit.jsonl
                    """.formatted(taken.getLocalPort(), log4j, folder), "");

            for (Outcome outcome : List.of(
                    shell.onFiles("check", "--connect"),
                    shell.onFiles("explain", "sales"),
                    shell.onFiles("explain", "logs.t"))) {
                assertThat(outcome.status()).as("%s", outcome).isZero();
            }
        }

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("server.yml", "federation.yml", "log4j2.xml");
        for (FakeMetastore fake : List.of(a, b)) {
            assertThat(fake.allReceivedCalls())
                    .isNotEmpty()
                    .allMatch(call -> Operations.named(call.method()).kind() == Kind.READ);
        }
    }

    @Test
    void connectReportsVersionsLatencyClashesAndShadows() throws Exception {
        federate("database-resolution: PREFIXED", "database-prefix: b_\ndatabase-name-mapping:\n  logs: events");

        Outcome check = shell.onFiles("check", "--connect");
        JsonNode servers = shell.onFiles("check", "--connect", "--json").json().at("/connections/servers");

        assertThat(check.status()).as("%s", check).isZero();
        assertThat(texts(servers, "version")).containsExactly("3.1", "2.3");
        assertThat(servers).allMatch(server -> server.get("latencyMillis").asDouble() > 0);
        assertThat(check.out().replace(folder + "/", "").lines().dropWhile(line -> !line.equals("Databases:")))
                .containsExactly(
                        "Databases:",
                        "  shadowed: federation.yml:10: 'logs' has the alias 'events', so no name leads to database 'events' of 'b'",
                        "  shadowed: federation.yml:8: 'b_only' leads to 'b', and not to database 'b_only' of 'a'",
                        "  clash: federation.yml:8: 'b_sales' leads to 'b', which has such a database too, and not to database 'b_sales' of 'a'");
    }

    @Test
    void aClashIsReportedAndIsNoMistake() throws Exception {
        federate("", "mapped-databases: [sales]");
        Outcome listed = shell.onFiles("check", "--connect");
        federate("", "mapped-databases: [sal.*]");
        Outcome matched = shell.onFiles("check", "--connect");

        assertThat(listed.status()).as("%s", listed).isZero();
        assertThat(listed.out()).contains("clash: ", "'sales' leads to 'b'");
        assertThat(matched.status()).as("%s", matched).isZero();
        assertThat(matched.out()).contains("clash: ", "'sales' leads to 'a'");
    }

    @Test
    void eachServerIsTriedByItself() throws Exception {
        b.stop();
        shell.configure("", """
                primary-meta-store:
                  name: a
                  remote-meta-store-uris: %1$s,%2$s
                  read-only-remote-meta-store-uris: %1$s
                """.formatted(a.uri(), b.uri()));

        Outcome check = shell.onFiles("check", "--connect");

        assertThat(check.status()).as("%s", check).isEqualTo(3);
        assertThat(check.out())
                .containsSubsequence(a.port() + ": Hive 3.1", b.port() + ": DOWN", "a read-only at", ": Hive 3.1");
    }

    @Test
    void aTunnelThatDoesNotOpenIsNamedAndItsMetastoreGoesUnchecked() throws Exception {
        KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
        Path key = Shell.write(
                folder.resolve("key"),
                "-----BEGIN PRIVATE KEY-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(
                                        keys.generateKeyPair().getPrivate().getEncoded())
                        + "\n-----END PRIVATE KEY-----\n");
        try (FakeMetastore hop = FakeMetastore.builder().start()) {
            hop.stop();
            federate("", """
                    metastore-tunnel: {route: alice@127.0.0.1, port: %d, private-keys: '%s', strict-host-key-checking: no}
                    """.formatted(hop.port(), key));

            Outcome check = shell.onFiles("check", "--connect");

            assertThat(check.status()).as("%s", check).isEqualTo(3);
            assertThat(check.out())
                    .containsSubsequence("through its tunnel: DOWN", ":" + hop.port(), "unchecked", "'b'");
            assertThat(b.acceptedConnections()).isZero();
        }
    }
}
