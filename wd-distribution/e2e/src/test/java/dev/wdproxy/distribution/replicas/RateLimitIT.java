package dev.wdproxy.distribution.replicas;

import static dev.wdproxy.distribution.replicas.RedisServer.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The rate limit on a real Redis. Buckets regain a token a minute, so a test sees just their capacity. */
@Tag("full")
class RateLimitIT {
    private static final String DOWN = "Redis cannot be used";
    private static final String UP = "the rate limit holds again";

    @TempDir
    Path folder;

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension();

    final FakeMetastore main = proxy.primary("main", FakeMetastore.builder().database("sales", db -> db.table("t")));

    @Test
    void twoPackagedReplicasShareOneBucketOverTls() throws Exception {
        int tls = Loopback.freePort();
        String trust = startWithTls(tls);
        Installation installation = Installation.unpack(folder);
        String server = yaml("capacity: 100", single("rediss://127.0.0.1:" + tls, PASSWORD, 20_000));
        String federation = "primary-meta-store: {name: main, remote-meta-store-uris: '" + main.uri() + "'}";
        List<Future<RunningWd>> starting = new ArrayList<>();
        for (String name : List.of("one", "two")) {
            WdConfig config = WdConfig.write(folder.resolve(name), server, federation);
            starting.add(Threads.start(() -> proxy.closeLater(installation.serve(
                    config, "-XX:TieredStopAtLevel=1", trust, "-Djavax.net.ssl.trustStorePassword=changeit"))));
        }
        List<RunningWd> replicas =
                List.of(starting.get(0).get(), starting.get(1).get());

        List<Future<Integer>> clients = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Iface alice = connect(replicas.get(i % 2), "alice");
            clients.add(Threads.start(() -> answered(alice, 25)));
        }
        int answered = 0;
        for (Future<Integer> client : clients) {
            answered += client.get();
        }

        // Each replica got 100 calls, which a bucket of its own would all have let through.
        assertThat(answered).isEqualTo(100);
        for (RunningWd replica : replicas) {
            assertThat(answered(connect(replica, "bob"), 5)).isEqualTo(5);
            assertThat(replica.process().log()).doesNotContain("WARN", "ERROR", PASSWORD);
        }

        // This JVM does not trust that certificate.
        proxy.server(server).start();
        assertThat(logged(DOWN)).singleElement().asString().contains("PKIX");
    }

    @Test
    void callsPassWhileRedisIsDownOrFrozenAndTheLimitComesBack() throws Exception {
        int port = Loopback.freePort();
        Iface alice = proxy.server(yaml("capacity: 3", single(RedisServer.uri(port), PASSWORD, 1000)))
                .client("alice");
        assertThat(answered(alice, 10)).isEqualTo(10);

        RedisServer redis = proxy.closeLater(RedisServer.start(folder, port));
        Threads.await(() -> logged(UP).size() == 1);
        assertThat(answered(alice, 10)).isEqualTo(3);

        long connections = redis.connectionsReceived();
        redis.signal("STOP");
        assertThat(answered(alice, 100)).isEqualTo(100);
        proxy.reload();
        redis.signal("CONT");
        Threads.await(() -> logged(UP).size() == 2);
        // A call that waits out a timeout loses its connection, so the next would have opened another.
        assertThat(redis.connectionsReceived() - connections).isLessThan(20);
        assertThat(answered(alice, 10)).isZero();

        redis.close();
        assertThat(answered(alice, 10)).isEqualTo(10);

        assertThat(logged(DOWN)).hasSize(3);
        assertThat(List.of(count("within_limit"), count("exceeded"), count("errors")))
                .containsExactly(3.0, 17.0, 120.0);
    }

    @Test
    void bucketsFollowAChangedLimitAndOutliveARestart() throws Exception {
        String redis = single(RedisServer.uri(start().port()), PASSWORD, 20_000);
        Iface alice = proxy.server(yaml("capacity: 10", redis)).client("alice");
        assertThat(answered(alice, 1)).isOne();

        proxy.server(yaml("capacity: 4", redis)).reload();
        assertThat(answered(alice, 10)).isEqualTo(4);

        proxy.stop();
        assertThat(answered(proxy.client("alice"), 10)).isZero();
    }

    @Test
    void keysAreFewAndShortAndExpire() throws Exception {
        RedisServer redis = start();
        proxy.server(yaml(
                "capacity: 2, max-users: 3, keyPrefix: eu", single(RedisServer.uri(redis.port()), PASSWORD, 20_000)));

        int answered = 0;
        for (int i = 0; i < 30; i++) {
            answered += answered(proxy.client("x".repeat(200) + i), 1);
        }

        assertThat(answered).isEqualTo(3 + 2);
        List<String> keys = redis.ask("keys", "*").stream()
                .filter(key -> !key.endsWith(":probe"))
                .toList();
        assertThat(keys).hasSize(4).allMatch(key -> key.startsWith("eu_wd:rate-limit:") && key.length() < 100);
        for (String key : keys) {
            assertThat(Long.parseLong(redis.ask("ttl", key).get(0))).isBetween(1L, 125L);
        }
    }

    @Test
    void followsTheServerThatTakesWrites() throws Exception {
        RedisServer master = start();
        RedisServer replica = start("--replicaof", Loopback.HOST, "" + master.port(), "--masterauth", PASSWORD);
        proxy.server(yaml(
                "capacity: 3",
                "replicatedServersConfig: {password: %s, timeout: 20000, nodeAddresses: ['%s', '%s']}"
                        .formatted(PASSWORD, RedisServer.uri(replica.port()), RedisServer.uri(master.port()))));
        assertThat(answered(proxy.client("alice"), 10)).isEqualTo(3);

        master.close();
        replica.ask("replicaof", "no", "one");

        Threads.await(() -> logged(UP).size() == 1);
        assertThat(answered(proxy.client("bob"), 10)).isEqualTo(3);
    }

    @Test
    void aPasswordIsNotLoggedEvenIfRedisSendsItBack() throws Exception {
        RedisServer echoing = start("--rename-command", "AUTH", "");
        proxy.server(yaml("capacity: 1", single(RedisServer.uri(echoing.port()), "hunter2", 20_000)));
        assertThat(answered(proxy.client(), 5)).isEqualTo(5);
        proxy.server(yaml("capacity: 1", single(RedisServer.uri(start().port()), "hunter2", 20_000)))
                .reload();

        assertThat(logged(DOWN))
                .satisfiesExactly(
                        line -> assertThat(line).contains("unknown command"),
                        line -> assertThat(line).contains("WRONGPASS"));
        assertThat(logged("hunter2")).isEmpty();
    }

    private RedisServer start(String... options) throws Exception {
        return proxy.closeLater(RedisServer.start(folder, Loopback.freePort(), options));
    }

    /** Returns the option that makes a JVM trust the server. */
    private String startWithTls(int port) throws Exception {
        String script = """
                openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem \\
                  -subj /CN=redis -addext subjectAltName=IP:127.0.0.1 &&
                "$0/bin/keytool" -importcert -noprompt -file cert.pem -keystore trust.p12 -storepass changeit
                """;
        ProcessBuilder make = new ProcessBuilder("sh", "-c", script, System.getProperty("java.home"));
        Child.run("openssl and keytool", make.directory(folder.toFile()), folder.resolve("tls.log"));
        start(
                "--tls-port",
                "" + port,
                "--tls-auth-clients",
                "no",
                "--tls-cert-file",
                "" + folder.resolve("cert.pem"),
                "--tls-key-file",
                "" + folder.resolve("key.pem"));
        return "-Djavax.net.ssl.trustStore=" + folder.resolve("trust.p12");
    }

    private static String single(String uri, String password, int timeout) {
        return "singleServerConfig: {address: '%s', password: %s, timeout: %s, connectTimeout: %3$s}"
                .formatted(uri, password, timeout);
    }

    private static String yaml(String keys, String redis) {
        return """
                waggledance.extensions.ratelimit: {enabled: true, storage: redis, tokensPerMinute: 1, %s}
                waggledance.extensions.ratelimit.reddison.embedded.config: |
                  %s
                """.formatted(keys, redis);
    }

    private Iface connect(RunningWd wd, String user) throws TException {
        ThriftClient client = proxy.closeLater(ThriftClient.connect(wd.port()));
        client.set_ugi(user, List.of());
        return client;
    }

    private static int answered(Iface client, int calls) throws TException {
        int answered = 0;
        for (int i = 0; i < calls; i++) {
            try {
                assertThat(client.get_all_tables("sales")).containsExactly("t");
                answered++;
            } catch (MetaException e) {
                assertThat(e.getMessage()).endsWith("[STATUS=429] Too many requests.");
            }
        }
        return answered;
    }

    private List<String> logged(String text) {
        return proxy.log().stream().filter(line -> line.contains(text)).toList();
    }

    private double count(String name) throws Exception {
        return Pattern.compile(
                        "(?m)^com_hotels_bdp_waggledance_extensions_client_ratelimit_" + name + "_total\\S* (.+)")
                .matcher(proxy.http("/metrics").body())
                .results()
                .mapToDouble(series -> Double.parseDouble(series.group(1)))
                .findFirst()
                .orElseThrow();
    }
}
