package dev.wdproxy.runtime.listener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.connect.Level;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Client;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_database_args;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The cap on a metastore's calls, under greedy users, reloads and timeouts. */
class FairnessTest {
    private final AtomicReference<RuntimeStatus> status = new AtomicReference<>();
    private final Plugin watcher = Plugins.named("watcher", context -> status.set(context.status()));

    @RegisterExtension
    final ServerExtension proxy = new ServerExtension().plugins(watcher);

    final FakeMetastore fake = proxy.primary("a", FakeMetastore.builder().database("one"));

    private void cap(int connections, String... more) {
        proxy.server(
                "unguarded: true",
                "connection-pool: {max-connections: " + connections + ", connect-timeout: 10m, wait-timeout: 10m}",
                String.join("\n", more));
    }

    private void awaitPool(int busy, int waiting) throws Exception {
        Threads.await(() -> {
            RuntimeStatus.Pool pool = status.get().pools().get(0);
            return pool.busy() == busy && pool.waiting() == waiting;
        });
    }

    private List<Client> flood(String user, int calls) throws TException {
        List<Client> clients = new ArrayList<>();
        for (int i = 0; i < calls; i++) {
            Client client = proxy.client(user);
            client.send_get_all_tables("one");
            clients.add(client);
        }
        return clients;
    }

    private static void hangUp(Client client) {
        client.getInputProtocol().getTransport().close();
    }

    private long received(String method) {
        return fake.receivedCalls().stream()
                .filter(call -> call.method().equals(method))
                .count();
    }

    @Test
    void aUserWhoFloodsAndHangsUpHoldsUpNobodyAndItsQueuedCallsAreNotSent() throws Exception {
        cap(64);
        fake.on("get_all_tables").freeze();
        List<Client> greedy = flood("greedy", 64);
        awaitPool(56, 8);
        greedy.forEach(FairnessTest::hangUp);

        assertThat(proxy.client("ann").get_database("one").getName()).isEqualTo("one");
        assertThat(proxy.client().get_all_databases()).contains("one");

        fake.clearFaults();
        awaitPool(0, 0);
        assertThat(received("get_all_tables")).isEqualTo(56);
    }

    @Test
    void aQueuedClientThatHasSentItsNextCallLosesNothing() throws Exception {
        cap(1);
        fake.on("get_all_tables").freeze();
        flood("greedy", 1);
        awaitPool(1, 0);
        Client eager = proxy.client("ann");
        eager.send_get_database("one");
        awaitPool(1, 1);
        eager.send_get_database("default");

        fake.clearFaults();

        Threads.await(() -> received("get_database") == 2);
    }

    @Test
    void whatFollowsAWriteIsSentEvenIfTheClientHasGone() throws Exception {
        cap(1);
        CountDownLatch occupied = new CountDownLatch(1);
        proxy.plugins(watcher, Plugins.at(Stage.SHAPE, "two-steps", (call, chain) -> {
            if (call.operation().action() == Action.CREATE_DATABASE) {
                chain.proceed(call.withArguments(new drop_database_args("one", false, false)));
                Uninterruptibles.awaitUninterruptibly(occupied);
            }
            return chain.proceed(call);
        }));
        Client writer = proxy.client("ann");
        writer.send_create_database(new Database("one", "anew", null, Map.of()));
        Threads.await(() -> received("drop_database") == 1);
        fake.on("get_all_tables").freeze();
        flood("bob", 1);
        Threads.await(() -> received("get_all_tables") == 1);
        hangUp(writer);
        occupied.countDown();
        awaitPool(1, 1);

        fake.clearFaults();

        awaitPool(0, 0);
        assertThat(fake.direct().get_database("one").getDescription()).isEqualTo("anew");
    }

    @Test
    void theCapHoldsAcrossReloadsEvenIfNoConnectionCanBeKept() throws Exception {
        cap(8);
        proxy.plugins(
                watcher,
                Plugins.named(
                        "layer",
                        context -> context.addLayer(
                                context.metastores().get(0), Level.ENCRYPTION, (below, address, timeout, caller) -> {
                                    // It captures the context, so each chain has another.
                                    assertThat(context.metastores()).hasSize(1);
                                    return below.dial(address, timeout);
                                })));
        fake.on("get_all_tables").freeze();
        List<Client> clients = new ArrayList<>();
        for (int round = 0; round < 4; round++) {
            for (int user = 0; user < 8; user++) {
                clients.addAll(flood("user" + user, 1));
            }
            awaitPool(8, 8 * round);
            proxy.reload();
        }
        Threads.await(() -> received("get_all_tables") == 8);

        fake.clearFaults();
        for (Client client : clients) {
            assertThat(client.recv_get_all_tables()).isEmpty();
        }
        // All were opened through the layers of chains that have ended.
        Threads.await(() -> fake.openConnections() == 0);
    }

    @Test
    void aReloadKeepsConnectionsUntilTheirTermsChange() throws Exception {
        cap(8);
        Client client = proxy.client("ann");
        client.get_database("one");
        cap(7);
        proxy.reload();
        client.get_database("one");
        assertThat(fake.acceptedConnections()).isOne();

        proxy.primary("a", fake.uri(), "hive-version: 4.0.1").reload();
        client.get_database("one");

        assertThat(fake.acceptedConnections()).isEqualTo(2);
        Threads.await(() -> fake.openConnections() == 1);
    }

    @Test
    void aChangedCapHoldsForCallsThatAlreadyWaitUnlessItsReloadFails() throws Exception {
        cap(2);
        fake.on("get_all_tables").freeze();
        flood("greedy", 6);
        awaitPool(1, 5);

        cap(4);
        proxy.reload();
        awaitPool(3, 3);

        cap(64, "no-such-key: 1");
        RuntimeStatus running = status.get();
        assertThatThrownBy(proxy::reload).hasMessageContaining("no-such-key");
        assertThat(running.pools().get(0).capacity()).isEqualTo(4);
    }

    @Test
    void callsThatAreStuckAtAnOldUriLeaveTheNewOneFree() throws Exception {
        cap(1);
        fake.on("get_all_tables").freeze();
        flood("ann", 1);
        awaitPool(1, 0);
        FakeMetastore moved = proxy.fake("moved", FakeMetastore.builder().database("two"));

        proxy.primary("a", moved.uri()).reload();

        assertThat(proxy.client("ann").get_all_databases()).contains("two");
    }

    @Test
    void aCallThatReachesTheSocketTimeoutCountsTooHoweverBusyItsConnectionWas() throws Exception {
        cap(1, "configuration-properties: {hive.metastore.client.socket.timeout: 1s}");
        Client client = proxy.client("ann");
        fake.on("get_all_tables").freeze();
        client.get_database("one");

        assertThatThrownBy(() -> client.get_all_tables("one")).hasMessageContaining("did not answer in time");

        client.send_get_database("one");
        awaitPool(1, 1);
        fake.clearFaults();
        assertThat(client.recv_get_database().getName()).isEqualTo("one");
    }

    @Test
    void aListingThatHasTimedOutCountsUntilTheServerIsDoneWithIt() throws Exception {
        cap(2);
        proxy.plugins(
                watcher,
                Plugins.at(
                        Stage.SHAPE,
                        "hurry",
                        (call, chain) -> chain.proceed(
                                call.operation().is(Trait.SPANNING)
                                        ? call.withTimeout(Duration.ofMillis(200))
                                        : call)));
        List<Client> clients = List.of(proxy.client("ann"), proxy.client("bob"));
        fake.on("get_all_databases").freeze();
        for (Client client : clients) {
            client.get_database("one");
            assertThatThrownBy(client::get_all_databases).hasMessageContaining("did not answer in time");
            assertThatThrownBy(client::get_all_databases).hasMessageContaining("stayed busy");
            proxy.reload();
        }
        Future<Database> waiting = Threads.start(() -> proxy.client("cy").get_database("one"));
        awaitPool(2, 1);

        fake.clearFaults();

        assertThat(waiting.get().getName()).isEqualTo("one");
        awaitPool(0, 0);
        assertThat(fake.receivedCalls())
                .filteredOn(call -> call.method().equals("get_all_databases"))
                .map(ReceivedCall::user)
                .containsExactly("ann", "bob");
    }
}
