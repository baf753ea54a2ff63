package dev.wdproxy.distribution.kerberos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.testkit.TestCertificate;
import dev.wdproxy.testkit.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real clients, through the packaged wd, on a Kerberised Hive 4.0 and a Kerberised Hive 3.1 that encrypts. */
@Tag("full")
class KerberosIT {
    private static final List<String> DATABASES = List.of("default", "lake_default");

    @TempDir
    static Path folder;

    @AutoClose
    static Realm realm;

    static RunningWd wd;
    static SqlSession hive3;
    static SqlSession hive4;

    @BeforeAll
    static void start() throws Exception {
        realm = new Realm(folder);
        Parallel.<Object>run(List.of(
                realm::startMain,
                realm::startLake,
                () -> hive3 = realm.own(realm.software.hiveClient(HiveRelease.V3_1, folder.resolve("hive3"))),
                () -> hive4 = realm.own(realm.software.hiveClient(HiveRelease.V4_0, folder.resolve("hive4")))));
        startWd();
    }

    private static void startWd() throws Exception {
        // At one metastore users come back to their connections, and at the other they must take each other's places.
        String federation =
                realm.example(1).replace("name: lake\n", "name: lake\n  connection-pool.max-connections: 2\n");
        wd = realm.serve("wd", realm.example(0), federation);
    }

    @BeforeEach
    void aim() throws Exception {
        hive3.connect(wd.uri());
        hive4.connect(wd.uri());
    }

    private static void logIn(SqlSession hive, String user, String... settings) throws Exception {
        hive.sql(
                String.join(" ", user, "ticket", user, realm.software.keytab().toString(), String.join(" ", settings)));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void hivesClientReachesBothMetastoresByTicketAndByOneToken(int major) throws Exception {
        SqlSession hive = major == 3 ? hive3 : hive4;
        logIn(hive, "alice");
        logIn(hive, "hue");
        String token = hive.sql("hue getDelegationToken alice hue@EXAMPLE.COM").get(0);
        hive.sql("job token " + token);

        assertThat(hive.sql("job describe " + token)).containsExactly("alice hue hue");
        assertThat(hive.sql("alice getAllDatabases")).containsAll(DATABASES);
        assertAudited(hive, Map.of("alice", "alice", "job", "alice"), "both" + major);
        assertThat(Long.parseLong(hive.sql("hue renewDelegationToken " + token).get(0)))
                .isGreaterThan(System.currentTimeMillis());
        assertThatThrownBy(() -> hive.sql("hue getDelegationToken bob hue"))
                .hasMessageContaining("may not act as 'bob'");
        assertThatThrownBy(() -> hive.sql("hue tableExists default x"))
                .hasMessageContaining("not allowed to impersonate hue");

        hive.sql("hue cancelDelegationToken " + token);
        assertRefused(wd, hive, "job token " + token, "token of 'alice' was cancelled");
        assertNoSecretOf(token);
    }

    @Test
    void theAuditLogsNameTheRightUserAcrossRestartsAndPastTicketExpiry() throws Exception {
        logIn(hive3, "alice");
        logIn(hive3, "bob");
        String token = hive3.sql("bob getDelegationToken bob bob").get(0);
        wd.close();
        startWd();
        aim();
        logIn(hive3, "alice");
        logIn(hive3, "bob");
        hive3.sql("job token " + token);
        Map<String, String> users = Map.of("alice", "alice", "bob", "bob", "job", "bob");
        assertAudited(hive3, users, "before");
        Instant expiry = Instant.parse(wd.process()
                .awaitLog(Pattern.compile("Logged in as \\S+ until (\\S+Z)"))
                .group(1));
        assertThat(expiry).isBefore(Instant.now().plusSeconds(Realm.TICKET_SECONDS + 1));

        realm.lake.close();
        realm.startLake();
        Threads.await(() -> Instant.now().isAfter(expiry));
        // The new server knows none of the tokens that wd holds for it, and wd's first ticket is gone.
        assertAudited(hive3, users, "after");
        assertNoSecretOf(token);
    }

    /** Takes turns among the clients. Each call bears a mark, by which it is found in its metastore's audit log. */
    private static void assertAudited(SqlSession hive, Map<String, String> userOfClient, String mark) throws Exception {
        for (String database : DATABASES) {
            List<String> expected = new ArrayList<>();
            for (int round = 0; round < 10; round++) {
                for (Map.Entry<String, String> client : userOfClient.entrySet()) {
                    String table = mark + "_" + client.getKey() + round;
                    hive.sql(client.getKey() + " tableExists " + database + " " + table);
                    expected.add(client.getValue() + " " + table);
                }
            }
            assertThat(audited(database.equals("default") ? realm.main : realm.lake, "default\\.(" + mark + "_\\w+)"))
                    .isEqualTo(expected);
        }
    }

    private static List<String> audited(RealMetastore metastore, String command) throws IOException {
        return Pattern.compile("ugi=(\\S+).*cmd=.*" + command)
                .matcher(metastore.process().log())
                .results()
                .map(line -> line.group(1) + " " + line.group(2))
                .toList();
    }

    @Test
    void sparkWritesToOneMetastoreAndReadsTheOther() throws Exception {
        createInLake("members", 0);
        Files.writeString(realm.lake.warehouse().resolve("members/rows"), "2\n3\n4\n");
        try (SqlSession spark = realm.software.spark("bob@EXAMPLE.COM", wd.uri(), folder.resolve("spark"))) {
            spark.sql("CREATE TABLE visits (id INT) USING parquet");
            spark.sql("INSERT INTO visits VALUES (1), (2), (3)");

            assertThat(spark.sql("SELECT sum(id) FROM visits JOIN lake_default.members USING (id)"))
                    .containsExactly("5");
        }
        assertThat(audited(realm.main, "(visits)")).containsOnly("bob visits");
        assertThat(audited(realm.lake, "tbl=\\S*(members)")).containsOnly("bob members");
    }

    /** Not through wd, for which that metastore is read-only. */
    private void createInLake(String table, int fillers) throws Exception {
        hive3.connect(realm.lake.uri());
        logIn(
                hive3,
                "alice",
                "hive.metastore.kerberos.principal=lake/localhost@EXAMPLE.COM",
                "hadoop.rpc.protection=privacy");
        hive3.sql("alice createTable default " + table + " " + fillers);
        aim();
    }

    @Test
    void checkReachesTheMetastoresWithoutAStart() throws Exception {
        assertThat(realm.run(realm.example(0), realm.example(1), "check", "--connect"))
                .contains("Hive 4.0", "Hive 3.1");
    }

    @Test
    void assembleKeepsThePluginWhereOnlyHivesSettingsAskForIt() throws Exception {
        Path archive = folder.resolve("small.tgz");
        Path listing = folder.resolve("small.txt");
        realm.run(realm.example(2), realm.example(3), "assemble", "-o", archive.toString());
        Child.run("tar", new ProcessBuilder("tar", "-tzf", archive.toString()), listing);

        assertThat(listing).content().contains("plugins/kerberos/hadoop-auth").doesNotContain("lib/hadoop");
    }

    @Test
    void aClientWithoutATicketOrWithoutSaslIsRefused() throws Exception {
        assertRefused(wd, hive4, "stranger nothing", "has no Kerberos ticket");
        try (Socket stalled = Loopback.connect(wd.port())) {
            stalled.getOutputStream().write(1);
            // Hive's client takes a failed set_ugi for an old server, and goes on.
            hive3.sql("plain nothing hive.metastore.sasl.enabled=false hive.metastore.execute.setugi=false");
            assertRefused(wd, hive3, "plain getAllDatabases", "does not speak SASL");
            logIn(hive3, "alice");
            assertThat(hive3.sql("alice getAllDatabases")).containsAll(DATABASES);
            stalled.shutdownOutput();
            wd.process().awaitLog(Pattern.compile("closed the connection during the SASL handshake"));
        }
    }

    @Test
    void aTableOf18MegabytesPassesUnderEachProtection() throws Exception {
        createInLake("large", 600);
        logIn(hive4, "alice", "hadoop.rpc.protection=integrity");
        hive4.sql("alice createTable default large 600");

        for (String protection : List.of("authentication", "integrity", "privacy")) {
            logIn(hive3, "alice", "hadoop.rpc.protection=" + protection);
            logIn(hive4, "alice", "hadoop.rpc.protection=" + protection);
            assertThat(hive3.sql("alice sizeOfTable lake_default large")).containsExactly("18000000");
            assertThat(hive4.sql("alice sizeOfTable default large")).containsExactly("18000000");
        }
    }

    @Test
    void plainClientsReachAKerberisedMetastoreAsWd() throws Exception {
        try (RunningWd open = realm.serve("open", realm.example(2), realm.example(3))) {
            hive3.connect(open.uri());
            hive3.sql("alice nothing hive.metastore.sasl.enabled=false");
            hive3.sql("alice tableExists default aswd");
        }
        assertThat(audited(realm.main, "default\\.(aswd)")).containsExactly("wd/localhost@EXAMPLE.COM aswd");
    }

    /** With bob in the place of etl. The metastore does not let wd act as hue. */
    @Test
    void theSecurityPagesExampleJudgesTicketsAndTokensAndCachesForEachAlone() throws Exception {
        String server = realm.example("docs/security.md", 0).replace("[etl]", "[bob]");
        String federation = realm.example("docs/security.md", 1);
        try (RunningWd guarded = realm.serve("guarded", server, federation)) {
            hive4.connect(guarded.uri());
            for (String user : List.of("alice", "bob", "hue")) {
                logIn(hive4, user);
            }
            for (String user : List.of("alice", "bob")) {
                hive4.sql(user + "sJob token "
                        + hive4.sql(user + " getDelegationToken " + user + " " + user)
                                .get(0));
            }

            hive4.sql("bob createDatabase sales");
            hive4.sql("bobsJob createTable sales orders 0");
            for (String reader : List.of("alice", "alicesJob")) {
                assertThatThrownBy(() -> hive4.sql(reader + " createTable sales refused 0"))
                        .hasMessageContaining("user 'alice' may not write");
                assertThat(hive4.sql(reader + " getAllDatabases")).containsExactly("sales");
            }
            assertThatThrownBy(() -> hive4.sql("bob createTable default refused 0"))
                    .hasMessageContaining("user 'bob' may not create");

            for (String client : List.of("alice", "bob", "alicesJob", "alice", "bob", "alicesJob")) {
                assertThat(hive4.sql(client + " tableExists sales orders")).containsExactly("true");
            }
            assertThatThrownBy(() -> hive4.sql("hue tableExists sales orders"))
                    .hasMessageContaining("not allowed to impersonate hue");
        }
        assertThat(audited(realm.main, "sales\\.(orders)"))
                .containsExactly("alice orders", "bob orders", "alice orders");
        assertThat(audited(realm.main, "(tableName:refused)")).isEmpty();
        assertThat(audited(realm.main, "tableName:(orders)")).containsOnly("bob orders");
        assertThat(realm.run(server, federation, "explain", "--user=bob", "sales.orders"))
                .contains("this rule of user-policy allows drop to 'bob'");
    }

    /** The outer wd has the inner one for its metastore, so TLS and SASL are stacked on both of wd's sides. */
    @Test
    void saslRunsOverTlsWhereAnExpiredTokenIsRefused() throws Exception {
        TestCertificate authority = TestCertificate.authority("CN=authority");
        Path trusted = authority.writeTrustStore(folder.resolve("trusted.p12"));
        Path keys = authority.issue("CN=wd", "localhost", "127.0.0.1").writeKeyStore(folder.resolve("wd.p12"));
        String server = realm.example(0) + """
                  hive.metastore.use.SSL: true
                  hive.metastore.keystore.path: %1$s
                  hive.metastore.keystore.password: %3$s
                  hive.metastore.truststore.path: %2$s
                  hive.metastore.truststore.password: %3$s
                  hadoop.proxyuser.wd.hosts: '*'
                  hadoop.proxyuser.wd.users: alice
                """.formatted(keys, trusted, TestCertificate.PASSWORD);
        String tls = "hive.metastore.use.SSL=true hive.metastore.truststore.path=" + trusted
                + " hive.metastore.truststore.password=" + TestCertificate.PASSWORD;
        try (RunningWd inner = realm.serve("inner", server, realm.example(1));
                RunningWd outer = realm.serve(
                        "outer", server + "  hive.cluster.delegation.token.renew-interval: 1ms\n", """
                        primary-meta-store:
                          name: inner
                          remote-meta-store-uris: thrift://localhost:%d
                          impersonation-enabled: true
                          configuration-properties:
                            hive.metastore.use.SSL: true
                            hive.metastore.kerberos.principal: wd/_HOST@EXAMPLE.COM
                        """.formatted(
                                        inner.port()))) {
            hive4.connect(outer.uri());
            logIn(hive4, "alice", tls);
            assertAudited(hive4, Map.of("alice", "alice"), "tls");

            String token = hive4.sql("alice getDelegationToken alice alice").get(0);
            assertRefused(outer, hive4, "job token " + token + " " + tls, "token of 'alice' expired at");
        }
    }

    /** Hive's client and its metastore each lower their protection to auth, as TLS encrypts already. */
    @Test
    void privacyWorksUnderTlsOnBothSidesAndWdAnswersToItsPrincipalForClients() throws Exception {
        TestCertificate authority = TestCertificate.authority("CN=authority");
        Path keys = authority.issue("CN=any", "localhost", "127.0.0.1").writeKeyStore(folder.resolve("any.p12"));
        Map<String, String> tls = Map.of(
                "hive.metastore.use.SSL",
                "true",
                "hive.metastore.keystore.path",
                keys.toString(),
                "hive.metastore.keystore.password",
                TestCertificate.PASSWORD,
                "hive.metastore.truststore.path",
                authority.writeTrustStore(folder.resolve("ca.p12")).toString(),
                "hive.metastore.truststore.password",
                TestCertificate.PASSWORD,
                "hadoop.rpc.protection",
                "privacy");
        StringBuilder server = new StringBuilder(realm.example(2) + """
                  hive.metastore.sasl.enabled: true
                  hive.metastore.client.kerberos.principal: lake/localhost@EXAMPLE.COM
                """);
        List<String> client = new ArrayList<>(List.of("hive.metastore.kerberos.principal=lake/localhost@EXAMPLE.COM"));
        tls.forEach((key, value) -> {
            server.append("  ").append(key).append(": ").append(value).append('\n');
            client.add(key + "=" + value);
        });
        try (RealMetastore encrypted =
                        realm.software.metastore(HiveRelease.V4_0, folder.resolve("ssl"), 0, "hive", "privacy", tls);
                RunningWd between = realm.serve("between", server.toString(), """
                        primary-meta-store:
                          name: encrypted
                          remote-meta-store-uris: thrift://localhost:%d
                          impersonation-enabled: true
                          configuration-properties:
                            hive.metastore.use.SSL: true
                            hive.metastore.kerberos.principal: hive/_HOST@EXAMPLE.COM
                        """.formatted(encrypted.port()))) {
            for (SqlSession hive : List.of(hive3, hive4)) {
                hive.connect(between.uri());
                logIn(hive, "alice", client.toArray(String[]::new));
                hive.sql("alice tableExists default private");
            }
            assertThat(audited(encrypted, "default\\.(private)")).containsExactly("alice private", "alice private");
        }
    }

    private static void assertRefused(RunningWd by, SqlSession hive, String statement, String cause) throws Exception {
        int before = warnings(by).size();
        assertThatThrownBy(() -> hive.sql(statement)).isInstanceOf(SQLException.class);
        Threads.await(() -> warnings(by).size() > before);
        assertThat(warnings(by).stream().skip(before))
                .singleElement()
                .asString()
                .contains("Refused the client", cause);
    }

    private static List<String> warnings(RunningWd by) throws IOException {
        return by.process()
                .log()
                .lines()
                .filter(line -> line.matches(".* (WARN|ERROR) .*"))
                .toList();
    }

    /** The log is at DEBUG. A token is its identifier, its password and its kind, each after a length of one byte. */
    private static void assertNoSecretOf(String token) throws Exception {
        byte[] bytes = Base64.getUrlDecoder().decode(token);
        int start = bytes[0] + 2;
        byte[] password = Arrays.copyOfRange(bytes, start, start + bytes[start - 1]);
        Matcher key =
                Pattern.compile("[A-Za-z0-9+/]{43}=").matcher(Files.readString(folder.resolve("wd/state/state.json")));

        assertThat(key.find()).isTrue();
        StringBuilder shown = new StringBuilder(wd.process().log());
        String http = "http://127.0.0.1:"
                + wd.process().awaitLog(Pattern.compile("HTTP port (\\d+)")).group(1);
        for (String path : List.of("/", "/metrics", "/api/admin/federations")) {
            try (InputStream page = URI.create(http + path).toURL().openStream()) {
                shown.append(new String(page.readAllBytes(), UTF_8));
            }
        }
        assertThat(shown.toString())
                .contains(" DEBUG ", "impersonationEnabled")
                .doesNotContain(
                        token,
                        Base64.getEncoder().encodeToString(password),
                        HexFormat.of().formatHex(password),
                        key.group());
    }
}
