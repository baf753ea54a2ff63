package dev.wdproxy.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.TokenClient;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.TestCertificate;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Hive 4's clients and metastores on either side of the packaged wd, with the examples of the plugin's page. */
@Tag("full")
class HttpTransportIT {
    private static final List<String> VERSIONS = List.of("4.0.1", "4.1.0");
    private static final String HIVE = "hive.metastore.";
    private static final String ISSUER = "https://login.example.com";
    private static final Map<String, String> HTTP = Map.of(HIVE + "client.thrift.transport.mode", "http");
    private static final Map<String, String> JWT = with(HTTP, "client.auth.mode", "JWT");

    private static final List<AutoCloseable> started = new CopyOnWriteArrayList<>();
    private static final Map<String, TokenClient> clients = new ConcurrentHashMap<>();

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    static Path folder;

    private static RSAKey key;
    private static HttpsServer issuer;
    private static Installation installation;
    private static RealMetastore plain;
    private static RealMetastore secure;

    @BeforeAll
    static void start() throws Exception {
        key = new RSAKeyGenerator(2048).keyID("one").generate();
        byte[] keys = new JWKSet(key).toString().getBytes(UTF_8);
        TestCertificate authority = TestCertificate.authority("CN=Authority");
        TestCertificate server = authority.issue("CN=server", Loopback.HOST);
        authority.writeTrustStore(folder.resolve("trust.p12"));
        server.writeKeyStore(folder.resolve("wd.p12"));
        Files.writeString(folder.resolve("token"), token(key, "wd-file"));
        issuer = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        issuer.setHttpsConfigurator(new HttpsConfigurator(authority.trustedBy(server)));
        issuer.createContext("/jwks.json", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, keys.length);
                exchange.getResponseBody().write(keys);
            }
        });
        issuer.start();
        started.add(() -> issuer.stop(0));

        Map<String, String> http = with(
                Map.of(),
                "server.thrift.transport.mode",
                "http",
                "authentication",
                "JWT",
                "authentication.jwt.jwks.url",
                Files.write(folder.resolve("jwks.json"), keys).toUri().toString());
        Map<String, String> https = withStore(http, "keystore", "wd.p12");
        Parallel.run(List.<Callable<Object>>of(
                () -> {
                    plain = keep(RealMetastore.start(HiveRelease.V4_0, folder.resolve("plain"), http));
                    return plain;
                },
                () -> {
                    secure = keep(RealMetastore.start(HiveRelease.V4_0, folder.resolve("secure"), https));
                    return secure;
                },
                () -> {
                    for (String version : VERSIONS) {
                        Path home = folder.resolve(version);
                        clients.put(version, keep(TokenClient.start(version, token(key, "alice"), home)));
                    }
                    installation = Installation.unpack(folder.resolve("wd"));
                    return installation;
                }));
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable one : started) {
            one.close();
        }
    }

    @Test
    void httpsOnBothSidesWithTheCallersToken() throws Exception {
        WdConfig config = WdConfig.write(folder.resolve("https"), example(0), example(1));
        Child.run("wd check", withVariables(installation.wd("check", config)), folder.resolve("check.log"));
        try (RunningWd wd = serve(config, "")) {
            for (String version : VERSIONS) {
                work(client(version).connect(wd.uri(), withStore(JWT, "truststore", "trust.p12")), "s", version);
            }
            assertThat(creators(secure, "s")).containsExactly("alice s401", "alice s410");
            assertThat(wd.process().log() + Files.readString(folder.resolve("check.log")))
                    .doesNotContain("WARN", "ERROR", "eyJ");
            String port =
                    wd.process().awaitLog(Pattern.compile("HTTP port (\\d+)")).group(1);
            for (String page : List.of("/", "/metrics", "/api/admin/federations")) {
                try (InputStream in = URI.create("http://" + Loopback.HOST + ":" + port + page)
                        .toURL()
                        .openStream()) {
                    assertThat(new String(in.readAllBytes(), UTF_8))
                            .contains("main")
                            .doesNotContain("eyJ");
                }
            }
        }
    }

    @Test
    void httpOnBothSidesWithWdsOwnToken() throws Exception {
        String server = example(0).replaceAll(".*(SSL|keystore).*\n", "") + "logging.level.root: TRACE\n";
        try (RunningWd wd = serve(WdConfig.write(folder.resolve("http"), server, plainEntry()), token(key, "wd"))) {
            for (String version : VERSIONS) {
                work(client(version).connect(wd.uri(), JWT), "p", version);
            }
            assertThat(creators(plain, "p")).containsExactly("wd p401", "wd p410");

            assertThatThrownBy(() -> client("4.1.0").connect(wd.uri(), HTTP).sql("getAllDatabases"))
                    .hasMessageContaining("401");
            wd.process().awaitLog(Pattern.compile("Refused the client .* no JWT"));
            assertThat(wd.process().log().lines().filter(line -> line.contains("WARN")))
                    .hasSize(1);
            wd.process().awaitLog(Pattern.compile("DEBUG .* The connection from .* ended"));
            assertThat(wd.process().log()).doesNotContain("eyJ");
        }
    }

    @Test
    void clientsThatOnlyClaimANameAndAMetastoreThatRefusesWdsToken() throws Exception {
        Path file = folder.resolve("rotated");
        Files.writeString(file, token(new RSAKeyGenerator(2048).keyID("one").generate(), "wd"));
        WdConfig config =
                WdConfig.write(folder.resolve("names"), example(2), plainEntry() + "  jwt.token-file: " + file + "\n");
        try (RunningWd wd = serve(config, "")) {
            SqlSession session = client("4.0.1").connect(wd.uri(), HTTP);
            assertThatThrownBy(() -> session.sql("createDatabase n401"))
                    .hasMessageContaining("metastore 'main' does not accept wd's own JWT (HTTP 401)");

            Files.writeString(file, token(key, "wd-rotated"));

            work(session, "n", "4.0.1");
            assertThat(creators(plain, "n")).containsExactly("wd-rotated n401");
        }
    }

    private static void work(SqlSession session, String prefix, String version) throws Exception {
        String db = prefix + version.replace(".", "");
        session.sql("createDatabase " + db);
        session.sql("createTable " + db + " t");
        session.sql("add_partitions " + db + " t a b");
        assertThat(session.sql("getAllDatabases")).contains(db);
        assertThat(session.sql("listPartitions " + db + " t")).containsExactly(db + ".t/a", db + ".t/b");
        session.sql("dropTable " + db + " t");
        assertThatThrownBy(() -> session.sql("getTable " + db + " t")).hasMessageStartingWith("NoSuchObjectException");
    }

    /** Each as USER DATABASE, from the metastore's own audit log. */
    private static List<String> creators(RealMetastore metastore, String prefix) throws IOException {
        return Pattern.compile("ugi=.*create_database_req: " + prefix + "4\\d+")
                .matcher(metastore.process().log())
                .results()
                .map(match -> match.group().replaceAll("ugi=|\\s.*:", ""))
                .toList();
    }

    private static String example(int index) throws IOException {
        return Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(Build.module().resolveSibling("docs/plugins/http-transport.md")))
                .results()
                .toList()
                .get(index)
                .group(1)
                .replace(
                        ISSUER + "/jwks.json",
                        "https://" + Loopback.HOST + ":" + issuer.getAddress().getPort() + "/jwks.json")
                .replace("thrift://hms.example.com:9083", secure.uri())
                .replace("/etc/wd", folder.toString());
    }

    private static String plainEntry() throws IOException {
        return example(1).replace(secure.uri(), plain.uri()).replaceAll(".*(SSL|truststore|jwt:|token).*\n", "");
    }

    private static RunningWd serve(WdConfig config, String ownToken) throws IOException, InterruptedException {
        ProcessBuilder command = withVariables(installation.wd("serve", config));
        command.environment().put("HMS_JWT", ownToken);
        return RunningWd.start(command, config.folder().resolve("log"));
    }

    private static ProcessBuilder withVariables(ProcessBuilder command) {
        command.environment().put("STORE_PASSWORD", TestCertificate.PASSWORD);
        command.environment()
                .put(
                        "JAVA_OPTS",
                        "-Djavax.net.ssl.trustStore=" + folder.resolve("trust.p12")
                                + " -Djavax.net.ssl.trustStorePassword=" + TestCertificate.PASSWORD);
        return command;
    }

    private static String token(RSAKey signer, String user) throws JOSEException {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256).keyID("one").build(),
                new JWTClaimsSet.Builder()
                        .subject(user)
                        .issuer(ISSUER)
                        .audience("metastore")
                        .expirationTime(Date.from(Instant.now().plusSeconds(3600)))
                        .build());
        token.sign(new RSASSASigner(signer));
        return token.serialize();
    }

    private static Map<String, String> withStore(Map<String, String> settings, String store, String file) {
        String path = folder.resolve(file).toString();
        // Over HTTPS, Hive has no default for the type or the algorithm.
        String algorithm = store.replace("store", "managerfactory.algorithm");
        Map<String, String> tls = with(settings, "use.SSL", "true", store + ".type", "PKCS12", algorithm, "PKIX");
        return with(tls, store + ".path", path, store + ".password", TestCertificate.PASSWORD);
    }

    private static Map<String, String> with(Map<String, String> settings, String... namesAndValues) {
        Map<String, String> all = new HashMap<>(settings);
        for (int i = 0; i < namesAndValues.length; i += 2) {
            all.put(HIVE + namesAndValues[i], namesAndValues[i + 1]);
        }
        return all;
    }

    private static TokenClient client(String version) {
        return requireNonNull(clients.get(version));
    }

    private static <T extends AutoCloseable> T keep(T process) {
        started.add(process);
        return process;
    }
}
