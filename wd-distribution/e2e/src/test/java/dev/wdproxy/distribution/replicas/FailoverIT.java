package dev.wdproxy.distribution.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Hive's retrying clients, with their default settings, on two packaged replicas. */
@Tag("full")
class FailoverIT {
    private static final List<String> VERSIONS = List.of("2.3.10", "3.1.3", "4.0.1");
    private static final int ROUNDS = 20;

    @TempDir
    Path folder;

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension();

    final FakeMetastore a = proxy.primary("a", FakeMetastore.builder().database("main", db -> db.table("own")));
    final FakeMetastore b = proxy.fake(
            "b",
            FakeMetastore.builder()
                    .database(
                            "sales",
                            db -> db.table(
                                    "orders",
                                    t -> t.partitionKey("p", "string")
                                            .partition("1")
                                            .partition("2"))));

    @Test
    void readsGoOnWhenAReplicaIsKilled() throws Exception {
        List<Future<SqlSession>> starting = VERSIONS.stream()
                .map(version -> Threads.start(() ->
                        proxy.closeLater(Clients.hiveClient(version, Files.createDirectory(folder.resolve(version))))))
                .toList();
        Installation installation = Installation.unpack(folder);
        RunningWd doomed = serve(installation, "doomed", 0);
        // Clients pick a URI at random. The other replica starts late, so that all are on the one that dies.
        int port = Loopback.freePort();
        List<SqlSession> clients = new ArrayList<>();
        for (Future<SqlSession> started : starting) {
            SqlSession client = started.get();
            client.sql("retrying");
            client.connect(doomed.uri() + "," + Loopback.thriftUri(port));
            clients.add(client);
        }
        RunningWd survivor = serve(installation, "survivor", port);

        AtomicBoolean killed = new AtomicBoolean();
        List<Future<Integer>> load = clients.stream()
                .map(client -> Threads.start(() -> readUntilWellAfter(killed, client)))
                .toList();
        Threads.await(() -> anyEnded(load) || tableReads() >= ROUNDS * clients.size());
        // Holds a call of each client inside the replica, so that the kill cuts them all off. It is no listing of
        // tables: Hive 4's client wraps a lost connection in a MetaException there, and then does not retry.
        a.on("get_table_req").freeze();
        a.clearReceivedCalls();
        Threads.await(() -> anyEnded(load) || tableReads() >= clients.size());
        doomed.process().handle().destroyForcibly();
        assertThat(doomed.process().awaitExit()).as("the status after SIGKILL").isEqualTo(137);
        killed.set(true);
        a.clearFaults();

        for (Future<Integer> reader : load) {
            assertThat(reader.get()).isGreaterThan(ROUNDS);
        }
        assertThat(survivor.process().log()).doesNotContain("ERROR");
        aRefusalOfTheRateLimitIsNotSentAgain(clients);
    }

    private RunningWd serve(Installation installation, String name, int port) throws Exception {
        WdConfig config = WdConfig.write(
                folder.resolve(name), port, "database-resolution: PREFIXED\n", """
                primary-meta-store: {name: a, remote-meta-store-uris: '%s'}
                federated-meta-stores: [{name: b, remote-meta-store-uris: '%s'}]
                """.formatted(a.uri(), b.uri()));
        return proxy.closeLater(installation.serve(config, "-XX:TieredStopAtLevel=1"));
    }

    /** Any error or wrong answer ends it. Returns the rounds that it made. */
    private static int readUntilWellAfter(AtomicBoolean killed, SqlSession client) throws Exception {
        int rounds = 0;
        for (int after = 0; after < ROUNDS; after += killed.get() ? 1 : 0) {
            assertThat(client.sql("getAllDatabases")).containsExactly("b_default", "b_sales", "default", "main");
            assertThat(client.sql("getTable main own")).containsExactly("main.own");
            assertThat(client.sql("listPartitions b_sales orders"))
                    .containsExactly("b_sales.orders/1", "b_sales.orders/2");
            assertThat(client.sql("getAllTables b_sales")).containsExactly("orders");
            rounds++;
        }
        return rounds;
    }

    private static boolean anyEnded(List<Future<Integer>> load) {
        return load.stream().anyMatch(Future::isDone);
    }

    private int tableReads() {
        return a.receivedCalls().stream()
                .filter(call -> call.method().equals("get_table_req"))
                .toList()
                .size();
    }

    /** It is here because these clients take seconds to start. */
    private void aRefusalOfTheRateLimitIsNotSentAgain(List<SqlSession> clients) throws Exception {
        proxy.server("waggledance.extensions.ratelimit:", "  {enabled: true, capacity: 1, tokensPerMinute: 1}");
        for (SqlSession client : clients) {
            proxy.stop();
            client.connect(Loopback.thriftUri(proxy.port()));
            client.sql("getAllTables main");

            // The second method declares no MetaException.
            for (String statement : List.of("getAllTables main", "lock main own")) {
                assertThatThrownBy(() -> client.sql(statement)).hasMessageContaining("[STATUS=429] Too many requests.");
            }
            assertThat(proxy.http("/metrics").body()).containsPattern("ratelimit_exceeded_total\\S* 2\\.0\n");
        }
    }
}
