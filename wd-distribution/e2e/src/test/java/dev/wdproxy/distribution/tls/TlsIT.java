package dev.wdproxy.distribution.tls;

import static dev.wdproxy.testkit.TestCertificate.PASSWORD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.TlsClients;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.TestCertificate;
import dev.wdproxy.testkit.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The examples of docs/plugins/tls.md, on the packaged wd, between Hive's own clients and metastores. */
@Tag("full")
class TlsIT {
    private static final TestCertificate CA = TestCertificate.authority("CN=ca");
    private static final Deque<AutoCloseable> RUNNING = new ConcurrentLinkedDeque<>();

    @TempDir
    static Path folder;

    private static List<String> examples;
    private static Installation installation;
    private static RealMetastore hive4;
    private static RealMetastore hive2;
    private static RunningWd wd;

    @BeforeAll
    static void start() throws Exception {
        CA.issue("CN=wd", "localhost", "127.0.0.1").writeKeyStore(folder.resolve("wd.p12"));
        CA.issue("CN=hms", "localhost").writeKeyStore(folder.resolve("hms.jks"));
        CA.writeTrustStore(folder.resolve("metastores-ca.p12"));
        CA.writeTrustStore(folder.resolve("clients-ca.p12"));
        TestCertificate.authority("CN=other").writeTrustStore(folder.resolve("other.p12"));
        List<RealMetastore> metastores =
                Parallel.run(List.of(() -> metastore(HiveRelease.V4_0), () -> metastore(HiveRelease.V2_3)));
        hive4 = metastores.get(0);
        hive2 = metastores.get(1);
        examples = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(Build.module().resolveSibling("docs/plugins/tls.md")))
                .results()
                .map(block -> block.group(1)
                        .replace("/etc/wd/tls", folder.toString())
                        .replace("${STORE_PASSWORD}", PASSWORD)
                        .replace("metastore.example.com:9083", "localhost:" + hive4.port()))
                .toList();
        assertThat(examples).hasSize(6);
        installation = Installation.unpack(folder.resolve("installation"));
        wd = serve(WdConfig.write(
                folder.resolve("wd"),
                examples.get(0) + "database-resolution: PREFIXED",
                examples.get(1) + """
                federated-meta-stores:
                - name: old
                  remote-meta-store-uris: thrift://localhost:%s
                  configuration-properties: {hive.metastore.use.SSL: true}
                """.formatted(hive2.port())));
    }

    private static RealMetastore metastore(HiveRelease release) throws Exception {
        return running(RealMetastore.start(
                release,
                folder.resolve(release.name()),
                Map.of(
                        "hive.metastore.use.SSL",
                        "true",
                        "hive.metastore.keystore.path",
                        folder.resolve("hms.jks").toString(),
                        "hive.metastore.keystore.password",
                        PASSWORD)));
    }

    private static RunningWd serve(WdConfig config) throws Exception {
        return running(installation.serve(config, "-XX:TieredStopAtLevel=1"));
    }

    private static <T extends AutoCloseable> T running(T process) {
        RUNNING.push(process);
        return process;
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable process : RUNNING) {
            process.close();
        }
    }

    private static List<String> refusals(RunningWd of) throws IOException {
        return of.process()
                .log()
                .lines()
                .filter(line -> line.contains("Refused the client"))
                .toList();
    }

    private static void assertOneMoreRefusal(int before, String cause) throws Exception {
        Threads.await(() -> refusals(wd).size() > before);
        assertThat(refusals(wd).stream().skip(before))
                .singleElement()
                .asString()
                .contains(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2.3.10", "3.1.3", "4.1.0"})
    void hivesClientWorksOverTlsOnBothSides(String version) throws Exception {
        Path trust = CA.writeTrustStore(folder.resolve(version + ".jks"));
        String database = "db" + version.charAt(0);
        try (SqlSession client = TlsClients.hiveClient(version, folder.resolve(version), trust, PASSWORD)) {
            client.connect(wd.uri());
            client.sql("createDatabase " + database);
            client.sql("createTable " + database + " orders");
            client.sql("add_partitions " + database + " orders a b");

            assertThat(client.sql("listPartitionNames " + database + " orders")).containsExactly("p=a", "p=b");
            assertThat(client.sql("getAllDatabases")).contains(database, "old_default");
            assertThat(client.sql("getDatabase old_default")).containsExactly("old_default");

            int before = refusals(wd).size();
            TestCertificate.authority("CN=other").writeTrustStore(trust);
            assertThatThrownBy(() -> {
                        client.connect(wd.uri());
                        client.sql("getAllDatabases");
                    })
                    .isInstanceOf(SQLException.class);
            assertOneMoreRefusal(before, "wd's certificate");
        }
    }

    @Test
    void aPlainClientIsRefused() throws Exception {
        int before = refusals(wd).size();
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), wd.port())) {
            assertThatThrownBy(over(socket)::get_all_databases).isInstanceOf(TTransportException.class);
        }
        assertOneMoreRefusal(before, "does not speak TLS");
    }

    private static Iface over(Socket socket) throws TException {
        return new ThriftHiveMetastore.Client(new TBinaryProtocol(new TSocket(socket)));
    }

    @Test
    void aCertificateNamesTheUserAndNoPasswordIsShown() throws Exception {
        WdConfig config = WdConfig.write(
                folder.resolve("named"),
                examples.get(0) + examples.get(2) + examples.get(3)
                        + "logging.level: {root: trace, dev.wdproxy: trace}",
                examples.get(1) + "    hive.metastore.truststore.password: " + PASSWORD);
        RunningWd named = serve(config);
        SSLContext etl = CA.trustedBy(CA.issue("CN=etl.apps.example.com,O=Example"));

        try (Socket socket = etl.getSocketFactory().createSocket("localhost", named.port())) {
            Iface client = over(socket);
            assertThatThrownBy(() -> client.set_ugi("mallory", List.of())).hasMessageContaining("may not act as");
            client.set_ugi("etl", List.of());
            assertThat(client.get_all_tables("default")).isEmpty();
        }
        hive4.process().awaitLog(Pattern.compile("ugi=etl\\s.*get_all_tables|ugi=etl\\s.*get_tables"));
        assertThat(hive4.process().log()).doesNotContain("mallory");

        String port =
                named.process().awaitLog(Pattern.compile("HTTP port (\\d+)")).group(1);
        assertThat(get(port, "/api/admin/federations"))
                .contains("truststore.password")
                .doesNotContain(PASSWORD);
        assertThat(get(port, "/metrics")).contains("wd_calls_total").doesNotContain(PASSWORD);
        assertThat(get(port, "/")).contains("main").doesNotContain(PASSWORD);
        assertThat(named.process().log()).doesNotContain(PASSWORD);
    }

    @Test
    void aCertificateOfAnotherAuthorityIsRefusedInOneLine() throws Exception {
        RunningWd strict = serve(WdConfig.write(
                folder.resolve("strict"), examples.get(0) + examples.get(2) + examples.get(3), examples.get(1)));
        SSLContext stranger = CA.trustedBy(TestCertificate.authority("CN=ca").issue("CN=etl.apps.example.com"));

        try (Socket socket = stranger.getSocketFactory().createSocket("localhost", strict.port())) {
            assertThatThrownBy(() -> over(socket).get_all_databases()).isInstanceOf(TTransportException.class);
        }

        Threads.await(() -> !refusals(strict).isEmpty());
        assertThat(refusals(strict)).singleElement().asString().contains("is not trusted");
    }

    private static String get(String port, String path) throws Exception {
        HttpsURLConnection request = (HttpsURLConnection)
                URI.create("https://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
        request.setSSLSocketFactory(CA.trustedBy(null).getSocketFactory());
        try (InputStream body = request.getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    @Test
    void checkNamesWhatIsWrongWithEachMetastoresCertificate() throws Exception {
        WdConfig config = WdConfig.write(
                folder.resolve("check"),
                examples.get(0) + "database-resolution: PREFIXED",
                examples.get(1) + """
                federated-meta-stores:
                - name: misnamed
                  remote-meta-store-uris: thrift://127.0.0.1:%1$s
                  configuration-properties: {metastore.use.SSL: true}
                - name: untrusted
                  remote-meta-store-uris: thrift://localhost:%1$s
                  configuration-properties: {metastore.use.SSL: true, metastore.truststore.path: '%2$s'}
                """.formatted(hive2.port(), folder.resolve("other.p12")));

        assertThat(run(config, false, "check", "--connect"))
                .contains("is not for the host name 127.0.0.1", "is not trusted", "4.0")
                .doesNotContain(PASSWORD);
    }

    @Test
    void assembleKeepsThePluginForHivesSettingAloneAndReadsNoStore() throws Exception {
        WdConfig config = WdConfig.write(
                folder.resolve("assemble"),
                examples.get(0).replace(folder.toString(), folder + "/elsewhere"),
                examples.get(1));

        assertThat(run(config, true, "assemble", "--output=" + folder.resolve("own.tgz")))
                .containsPattern("tls .*it adds a layer");
        assertThat(run(config, false, "check"))
                .contains("there is no such file")
                .doesNotContain(PASSWORD);
    }

    private static String run(WdConfig config, boolean succeeds, String... arguments) throws Exception {
        ProcessBuilder command = Installation.script(installation.home().resolve("bin/wd"), config, arguments);
        try (Child child = Child.start("wd", command, config.folder().resolve(arguments[0] + ".log"))) {
            assertThat(child.awaitExit() == 0).as(child.log()).isEqualTo(succeeds);
            return child.log();
        }
    }
}
