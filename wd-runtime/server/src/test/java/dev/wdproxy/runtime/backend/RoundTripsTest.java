package dev.wdproxy.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.Level;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.io.BufferedInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Client;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TApplicationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How often wd waits for a metastore, which at a distance is all that a call costs. */
class RoundTripsTest {
    /** As hive-compat does, it makes each call for the server that wd knows. */
    private static final Plugin TRANSLATOR = Plugins.at(
            Stage.CONNECT, "translator", (call, chain) -> chain.proceed(call.assuming(chain.abilities(call))));

    private final Flights flights = new Flights();

    @RegisterExtension
    final ServerExtension proxy =
            new ServerExtension().server("unguarded: true").plugins(dialling(flights), TRANSLATOR);

    private FakeMetastore fake;

    private static Plugin dialling(Dialer dialer) {
        return Plugins.named(
                "dialler", context -> context.dialWith(context.metastores().get(0), dialer));
    }

    private static Database database(String name) {
        return new Database(name, null, null, Map.of());
    }

    /** A client whose user has a connection in the pool. */
    private Iface warm(HiveVersion version) throws Exception {
        fake = proxy.primary("a", FakeMetastore.builder().version(version).database("one"));
        Iface client = proxy.client("ann");
        client.get_database("one");
        flights.take();
        fake.clearReceivedCalls();
        return client;
    }

    @Test
    void fiveWritesTakeFive() throws Exception {
        Iface client = warm(HiveVersion.V4_1);

        for (int i = 0; i < 5; i++) {
            client.create_database(database("new" + i));
        }

        assertThat(flights.take()).isEqualTo(5);
        assertThat(fake.allReceivedCalls()).hasSize(5);
    }

    @Test
    void everydayFailuresTakeOneEachAndKeepTheConnection() throws Exception {
        Iface client = warm(HiveVersion.V4_1);

        for (int i = 0; i < 5; i++) {
            assertThatThrownBy(() -> client.create_database(database("one")))
                    .isInstanceOf(AlreadyExistsException.class);
        }
        assertThatThrownBy(() -> client.drop_database("missing", false, false))
                .isInstanceOf(NoSuchObjectException.class);
        assertThatThrownBy(() -> client.get_database("missing")).isInstanceOf(NoSuchObjectException.class);
        client.get_database("one");

        assertThat(flights.take()).isEqualTo(8);
        assertThat(fake.acceptedConnections()).isOne();
    }

    @Test
    void aCommitThatLosesARaceKeepsTheConnection() throws Exception {
        Iface client = warm(HiveVersion.V4_1);
        fake.on("alter_table").fail(new MetaException("The table has been modified"));
        Table table = new Table();
        table.setDbName("one");
        table.setTableName("t");

        assertThatThrownBy(() -> client.alter_table("one", "t", table)).hasMessage("The table has been modified");
        client.create_database(database("two"));

        assertThat(flights.take()).isEqualTo(2);
        assertThat(fake.acceptedConnections()).isOne();
    }

    @Test
    void aReadThatWentWithTheSetUpGetsItsOwnAnswerThoughAnotherConnectionBreaksMeanwhile() throws Exception {
        proxy.server("unguarded: true", "connection-pool: {max-idle-connections: 0, connect-timeout: 10m}");
        Iface ann = warm(HiveVersion.V4_1);
        Client bob = proxy.client("bob");
        bob.setMetaConf("metastore.try.direct.sql", "false");
        fake.clearReceivedCalls();
        fake.on("setMetaConf").freeze();
        fake.on("create_database").dropAfter();

        bob.send_get_config_value("hive.absent", "mine");
        Threads.await(() ->
                fake.allReceivedCalls().stream().anyMatch(call -> call.method().equals("setMetaConf")));
        assertThatThrownBy(() -> ann.create_database(database("two"))).hasMessageContaining("outcome is unknown");
        fake.clearFaults();

        assertThat(bob.recv_get_config_value()).isEqualTo("mine");
    }

    @ParameterizedTest
    @CsvSource({"V2_3", "V3_1", "V4_1"})
    void aFirstReadAfterARestartThatWdMissedIsSentOnce(HiveVersion version) throws Exception {
        warm(version);
        fake.on("aliveSince").answer(arguments -> 1L);

        assertThat(proxy.client("bob").get_all_databases()).contains("one");

        assertThat(fake.receivedCalls()).map(ReceivedCall::method).containsOnlyOnce("get_all_databases");
    }

    @Test
    void aNewServersFailureOfAReadThatWasMadeForTheOldOneIsNotPassedOn() throws Exception {
        warm(HiveVersion.V2_3);
        fake.on("aliveSince").answer(arguments -> 1L);
        fake.on("get_catalog").fail(new NoSuchObjectException("No such catalog"));
        fake.on("get_all_databases").fail(new TApplicationException(TApplicationException.INTERNAL_ERROR, "misread"));

        assertThatThrownBy(proxy.client("bob")::get_all_databases).hasMessageContaining("from Hive 2.3 to 3.1");
    }

    @Test
    void aFailureThatCanLeaveATransactionOpenEndsTheConnection() throws Exception {
        Iface client = warm(HiveVersion.V3_1);
        fake.on("exchange_partition").fail(new NoSuchObjectException("no such partition"));
        fake.on("drop_partitions_req").fail(new NoSuchObjectException("missing"));
        fake.on("create_database").times(1).fail(new MetaException("the database failed"));

        assertThatThrownBy(() -> client.exchange_partition(Map.of("day", "1"), "one", "t", "one", "u"))
                .isInstanceOf(NoSuchObjectException.class);
        DropPartitionsRequest drop =
                new DropPartitionsRequest("missing", "t", RequestPartsSpec.names(List.of("day=1")));
        assertThatThrownBy(() -> client.drop_partitions_req(drop)).isInstanceOf(NoSuchObjectException.class);
        assertThatThrownBy(() -> client.create_database(database("two"))).hasMessage("the database failed");
        client.create_database(database("two"));

        assertThat(fake.receivedCalls()).map(ReceivedCall::connection).containsExactly(1, 2, 3, 4);
    }

    @ParameterizedTest
    @CsvSource({"V2_3", "V3_1", "V4_1"})
    void aNewUsersFirstReadTakesOneAndItsFirstWriteTwo(HiveVersion version) throws Exception {
        warm(version);

        proxy.client("bob").get_database("one");
        assertThat(flights.take()).isOne();
        proxy.client("cy").create_database(database("two"));
        assertThat(flights.take()).isEqualTo(2);

        assertThat(fake.receivedCalls()).map(ReceivedCall::user).containsExactly("bob", "cy");
    }

    @ParameterizedTest
    @CsvSource({"V2_3,3", "V3_1,3", "V4_1,2"})
    void aServerThatMustBeAskedWhatItCanDoTakesOneMoreOnce(HiveVersion version, int expected) throws Exception {
        proxy.primary("a", FakeMetastore.builder().version(version));

        proxy.client("ann").get_all_databases();

        assertThat(flights.take()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"V2_3,hive.metastore.try.direct.sql", "V4_1,metastore.try.direct.sql"})
    void settingsGoInTheSameFlightUnderTheServersNames(HiveVersion version, String key) throws Exception {
        Iface client = warm(version);

        client.setMetaConf("metastore.try.direct.sql", "false");
        assertThat(flights.take()).isOne();
        client.get_database("one");

        assertThat(flights.take()).isOne();
        assertThat(fake.receivedCalls().get(0).metaConf()).containsExactly(Map.entry(key, "false"));
    }

    @Test
    void ifTheUserIsRefusedNoWriteIsSentAndNoReadIsAnswered() throws Exception {
        warm(HiveVersion.V4_1);
        fake.on("set_ugi").fail(new MetaException("not bob"));
        Client bob = proxy.client("bob");

        assertThatThrownBy(() -> bob.create_database(database("two"))).hasMessage("not bob");
        assertThatThrownBy(() -> bob.get_database("one")).hasMessage("not bob");

        assertThat(fake.allReceivedCalls()).noneMatch(call -> call.method().equals("create_database"));
    }

    @Test
    void aMetastoreThatSeesOnlyWdIsNotToldTheUser() throws Exception {
        proxy.plugins(Plugins.named(
                "own", context -> context.reachAsWd(context.metastores().get(0))));

        warm(HiveVersion.V4_1).get_database("one");

        assertThat(fake.receivedCalls()).singleElement().matches(call -> call.user() == null);
    }

    @Test
    void nineUsersInTurnOnAPoolOfEightTakeOneEachAndAboutTwoConnectsARound() throws Exception {
        proxy.server("connection-pool.max-connections: 8");
        warm(HiveVersion.V3_1);
        List<Iface> users = new ArrayList<>();
        for (int i = 0; i < 9; i++) {
            users.add(proxy.client("user" + i));
            users.get(i).get_database("one");
        }
        flights.take();
        long before = fake.acceptedConnections();

        for (int round = 0; round < 20; round++) {
            for (Iface user : users) {
                user.get_database("one");
            }
            assertThat(flights.take()).isEqualTo(9);
        }

        // A connect is an exchange too, which direct clients are spared. Of 180 calls, a pool that knew the future
        // would
        // connect for one in eight, and one that closed the longest idle for all. Chance gives 40, give or take 3.
        assertThat(fake.acceptedConnections() - before).isBetween(22L, 60L);
    }

    @Test
    void aClosedConnectionIsSeenThroughALayerThatTakesOneCallAtATime() throws Exception {
        proxy.plugins(
                dialling(flights),
                Plugins.named(
                        "carrier",
                        context -> context.addLayer(
                                context.metastores().get(0), Level.CARRIER, (below, address, timeout, caller) -> {
                                    Dialer.Connection socket = below.dial(address, timeout);
                                    return new Dialer.Connection(
                                            new BufferedInputStream(socket.input()), socket.output(), socket.closer());
                                })));
        Iface client = warm(HiveVersion.V4_1);
        client.create_database(database("two"));
        assertThat(flights.take()).isOne();
        proxy.client("bob").get_database("one");
        assertThat(flights.take()).isEqualTo(3);

        fake.restart();
        client.create_database(database("three"));

        assertThat(fake.direct().get_all_databases()).contains("three");
    }

    @Test
    void aDialerThatCannotTellHasTheServerAskedBeforeAWrite() throws Exception {
        proxy.plugins(dialling((address, timeout) -> {
            Dialer.Connection socket = flights.dial(address, timeout);
            return new Dialer.Connection(new BufferedInputStream(socket.input()), socket.output(), socket.closer());
        }));
        Iface client = warm(HiveVersion.V4_1);

        client.create_database(database("two"));

        assertThat(fake.allReceivedCalls()).map(ReceivedCall::method).containsExactly("getVersion", "create_database");
    }
}
