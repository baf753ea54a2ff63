package dev.wdproxy.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TApplicationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PoolTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().server("unguarded: true");

    final FakeMetastore first = proxy.primary("a", FakeMetastore.builder().database("one"));

    private static Database database(String name) {
        return new Database(name, null, null, Map.of());
    }

    @Test
    void manyClientsShareOneConnection() throws Exception {
        for (int i = 0; i < 50; i++) {
            proxy.client("alice").get_database("one");
        }

        assertThat(first.acceptedConnections()).isOne();
    }

    @Test
    void theCapHoldsAcrossUsersAndThreads() throws Exception {
        proxy.server("connection-pool: {max-connections: 3}");
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        first.on("get_all_tables").answer(arguments -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            Threads.pause();
            running.decrementAndGet();
            return List.of("t");
        });
        List<Future<List<String>>> calls = new ArrayList<>();
        for (int i = 0; i < 24; i++) {
            Iface client = proxy.client("user" + i % 7);
            calls.add(Threads.start(() -> client.get_all_tables("one")));
        }

        for (Future<List<String>> call : calls) {
            assertThat(call.get()).containsExactly("t");
        }
        assertThat(most.get()).isBetween(2, 3);
        Threads.await(() -> first.openConnections() <= 3);
    }

    @Test
    void aFullPoolIsReportedAsSuch() throws Exception {
        proxy.server("connection-pool: {max-connections: 1, wait-timeout: 50ms}");
        first.on("get_all_tables").freeze();
        Future<?> holder = Threads.start(() -> proxy.client().get_all_tables("one"));
        Threads.await(() -> !first.receivedCalls().isEmpty());

        assertThatThrownBy(() -> proxy.client().get_database("one"))
                .hasMessageContaining("all 1 of its connections stayed busy");
        first.clearFaults();
        assertThat(holder.get()).isEqualTo(List.of());
    }

    @Test
    void idleConnectionsAreClosed() throws Exception {
        proxy.server("connection-pool.idle-timeout: 1ms");
        proxy.client().get_database("one");

        Threads.await(() -> first.openConnections() == 0);
    }

    @Test
    void idleConnectionsHaveOneCapForAllMetastoresAndTheLongestIdleGoes() throws Exception {
        FakeMetastore second = proxy.federated("b", FakeMetastore.builder());
        proxy.server("connection-pool.max-idle-connections: 3")
                .plugins(Plugins.named(
                        "router",
                        context -> context.route(
                                (call, chain) -> chain.proceed(call.to(
                                        context.metastores().get(call.targets().isEmpty() ? 1 : 0))),
                                (catalog, name) -> Optional.empty())));
        for (String user : List.of("ann", "bob", "cy")) {
            proxy.client(user).get_database("one");
        }
        for (String user : List.of("ann", "bob")) {
            proxy.client(user).get_all_databases();
        }

        Threads.await(() -> first.openConnections() == 1);
        proxy.client("cy").get_database("one");
        assertThat(first.acceptedConnections()).isEqualTo(3);
        assertThat(second.openConnections()).isEqualTo(2);
    }

    @Test
    void aWriteWorksAtOnceAfterARestart() throws Exception {
        Iface client = proxy.client();
        client.get_database("one");
        first.restart();

        client.create_database(database("two"));

        assertThat(first.direct().get_all_databases()).contains("two");
    }

    @Test
    void aWriteWhoseAnswerIsLostIsNotSentAgain() throws Exception {
        Iface client = proxy.client();
        first.on("create_database").times(1).dropAfter();

        assertThatThrownBy(() -> client.create_database(database("two")))
                .isInstanceOf(MetaException.class)
                .hasMessageContaining("the outcome is unknown")
                .hasMessageNotContaining("Exception");
        assertThat(first.receivedCalls()).hasSize(1);
        assertThat(client.get_database("two").getName()).isEqualTo("two");
    }

    @Test
    void aReadWhoseAnswerIsLostIsSentAgainUnseen() throws Exception {
        first.on("get_database").times(1).dropAfter();

        assertThat(proxy.client().get_database("one").getName()).isEqualTo("one");
        assertThat(first.receivedCalls()).hasSize(2);
    }

    @Test
    void aLateAnswerNeverReachesAnotherCall() throws Exception {
        proxy.server("configuration-properties: {hive.metastore.client.socket.timeout: 1}");
        Iface client = proxy.client();
        first.on("get_database").times(1).freeze();

        assertThatThrownBy(() -> client.get_database("one")).hasMessageContaining("did not answer in time");
        first.clearFaults();
        assertThat(client.get_database("default").getName()).isEqualTo("default");
    }

    @Test
    void failsOverAmongTheUrisAndBack() throws Exception {
        FakeMetastore second = proxy.fake("second", FakeMetastore.builder().database("two"));
        proxy.primary("a", first.uri() + ", " + second.uri());
        Iface client = proxy.client();

        assertThat(client.get_all_databases()).contains("one");
        first.stop();
        assertThat(client.get_all_databases()).contains("two");
        second.stop();
        assertThatThrownBy(client::get_all_databases)
                .hasMessageContainingAll("'a' is unavailable", first.uri(), second.uri());
        first.restart();
        client.create_database(database("three"));
        assertThat(first.direct().get_all_databases()).contains("three");
    }

    @Test
    void aServerThatAcceptsAndNeverAnswersIsPassedOver() throws Exception {
        FakeMetastore second = proxy.fake("second", FakeMetastore.builder());
        proxy.primary("a", first.uri() + "," + second.uri(), "connection-pool: {connect-timeout: 1s}");
        first.onEveryCall().freeze();

        proxy.client().create_database(database("two"));

        assertThat(second.direct().get_all_databases()).contains("two");
        assertThat(first.receivedCalls()).isEmpty();
    }

    @Test
    void callsThatRunOutOfTimeOnAFrozenServerDoNotShutOutTheNext() throws Exception {
        FakeMetastore second = proxy.fake("second", FakeMetastore.builder().database("two"));
        proxy.primary("a", first.uri() + "," + second.uri(), "connection-pool: {connect-timeout: 10m}")
                .plugins(Plugins.named(
                        "hurry",
                        context -> context.intercept(
                                Stage.SHAPE, (call, chain) -> chain.proceed(call.withTimeout(Duration.ofSeconds(3))))));
        first.onEveryCall().freeze();
        List<Future<List<String>>> late = new ArrayList<>();
        for (Iface client : List.of(proxy.client(), proxy.client())) {
            late.add(Threads.start(client::get_all_databases));
        }
        for (Future<List<String>> call : late) {
            assertThatThrownBy(call::get).hasMessageContaining("did not answer in time");
        }

        Iface client = proxy.client();
        Threads.await(() -> {
            try {
                return client.get_all_databases().contains("two");
            } catch (MetaException whileTheBreakerIsOpen) {
                return false;
            }
        });
    }

    @Test
    void anEntryOverridesTheServersPoolKeysOneByOne() throws Exception {
        proxy.server("connection-pool: {idle-timeout: 1ms}")
                .primary("a", first.uri(), "connection-pool: {max-connections: 8}");
        proxy.client().get_database("one");

        Threads.await(() -> first.openConnections() == 0);
    }

    @Test
    void whereVersionsDisagreeOnTheSlotsTheReasonComesAsAnApplicationError() {
        first.stop();

        assertThatThrownBy(() -> proxy.client().get_partition_names("one", "t", (short) -1))
                .isInstanceOfSatisfying(
                        TApplicationException.class,
                        e -> assertThat(e.getType()).isEqualTo(TApplicationException.INVALID_PROTOCOL))
                .hasMessageContaining("'a' is unavailable");
    }
}
