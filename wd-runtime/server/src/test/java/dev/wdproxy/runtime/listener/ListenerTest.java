package dev.wdproxy.runtime.listener;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.sample.RawClient;
import dev.wdproxy.testkit.sample.Samples;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ListenerTest {
    @RegisterExtension
    final ServerExtension proxy = new ServerExtension().server("unguarded: true");

    final FakeMetastore primary = proxy.primary("a", FakeMetastore.builder().database("sales", db -> db.table("t")));

    @Test
    void eachDialectOfClientReachesEachDialectOfMetastore() throws Exception {
        for (int sides = 0; sides < 16; sides++) {
            boolean[] on = {(sides & 1) > 0, (sides & 2) > 0, (sides & 4) > 0, (sides & 8) > 0};
            FakeMetastore.Builder builder = FakeMetastore.builder().database("sales", db -> db.table("t"));
            builder = on[2] ? builder.framed() : builder;
            FakeMetastore backend = proxy.primary("a", on[3] ? builder.compact() : builder, dialect(on[2], on[3]));
            proxy.server(dialect(on[0], on[1])).stop();
            try (TTransport socket = new TSocket("127.0.0.1", proxy.port())) {
                TTransport transport = on[0] ? new TFramedTransport(socket) : socket;
                transport.open();
                Iface client = new ThriftHiveMetastore.Client(
                        on[1] ? new TCompactProtocol(transport) : new TBinaryProtocol(transport));
                GetTableRequest request = new GetTableRequest("sales", "t");

                assertThat(client.get_table_req(request))
                        .isEqualTo(backend.direct().get_table_req(request));
                assertThatThrownBy(() -> client.get_database("gone")).isInstanceOf(NoSuchObjectException.class);
                assertThatThrownBy(client::get_master_keys).isInstanceOf(TApplicationException.class);
                assertThat(client.get_all_tables("sales")).containsExactly("t");
            }
        }
    }

    private static String dialect(boolean framed, boolean compact) {
        return "configuration-properties: {hive.metastore.thrift.framed.transport.enabled: " + framed
                + ", metastore.thrift.compact.protocol.enabled: " + compact + "}";
    }

    @Test
    void aFlatTableReadWithoutANameGetsAnExceptionThatItDeclares() throws Exception {
        assertThatThrownBy(() -> proxy.rawClient().call("get_table", new byte[1]))
                .isInstanceOf(MetaException.class)
                .hasMessageContaining("dbname is null");
    }

    @Test
    void aMistakenCallGetsItsReasonAndKeepsItsConnection() throws Exception {
        RawClient client = proxy.rawClient();
        byte[] twice = {TType.STRING, 0, 1, 0, 0, 0, 1, 'a', TType.STRING, 0, 1, 0, 0, 0, 1, 'b', 0};
        byte[] emptyRequest = {TType.STRUCT, 0, 1, 0, 0};

        assertThatThrownBy(() -> client.call("get_tabel", twice))
                .hasMessage("Invalid method name: 'get_tabel'")
                .isInstanceOfSatisfying(
                        TApplicationException.class,
                        e -> assertThat(e.getType()).isEqualTo(TApplicationException.UNKNOWN_METHOD));
        assertThatThrownBy(() -> client.call("get_database", twice))
                .isEqualTo(
                        new MetaException("wd refused get_database: field name of get_database_args is given twice"));
        assertThat(primary.acceptedConnections()).isZero();
        assertThatThrownBy(() -> client.call("get_table_req", emptyRequest))
                .hasMessageContaining("Required field 'dbName'");
        assertThat(client.call("get_all_databases", new byte[1]))
                .asString(UTF_8)
                .contains("sales");
    }

    @Test
    void theFlatTableReadsWorkOnAMetastoreThatLacksThem() throws Exception {
        RawClient client = proxy.rawClient();
        Table table = primary.direct()
                .get_table_req(new GetTableRequest("sales", "t"))
                .getTable();
        Samples sales = new Samples("@hive#Sales", "t");
        Table read = new Table();

        byte[] one = client.call("get_table", sales.arguments(Operations.named("get_table")));
        new TDeserializer().deserialize(read, Arrays.copyOfRange(one, 3, one.length));
        assertThat(read).isEqualTo(table);

        byte[] many = client.call(
                "get_table_objects_by_name", sales.arguments(Operations.named("get_table_objects_by_name")));
        assertThat(many).startsWith(TType.LIST, 0, 0, TType.STRUCT, 0, 0, 0, 1);
        assertThatThrownBy(() ->
                        client.call("get_table", new Samples("sales", "gone").arguments(Operations.named("get_table"))))
                .isInstanceOf(NoSuchObjectException.class);
        assertThatThrownBy(() -> client.call(
                        "get_table", new Samples("@spark#sales", "t").arguments(Operations.named("get_table"))))
                .isInstanceOf(NoSuchObjectException.class);
    }

    @Test
    void hive2GetsNoMarkersAndAnswersForNoOtherCatalog() throws Exception {
        FakeMetastore old = proxy.primary(
                "a", FakeMetastore.builder().version(HiveVersion.V2_3).database("sales"));
        Iface client = proxy.client();

        assertThat(client.get_databases("@hive#")).containsExactly("default", "sales");
        assertThat(client.get_database("@hive#sales").getName()).isEqualTo("sales");
        old.clearReceivedCalls();
        assertThat(client.get_databases("@spark#")).isEmpty();
        assertThatThrownBy(() -> client.get_database("@spark#sales")).isInstanceOf(NoSuchObjectException.class);
        assertThatThrownBy(() -> client.drop_database("@spark#sales", true, true))
                .hasMessageContaining("has no catalogs");
        assertThat(old.receivedCalls()).isEmpty();
    }

    @Test
    void aNullResultStaysNull() throws Exception {
        primary.on("get_config_value").answer(arguments -> null);

        assertThatThrownBy(() -> proxy.client().get_config_value("hive.x", null))
                .hasMessageContaining("unknown result");
    }

    @Test
    void anotherProtocolIsClosedAtOnceWithOneLineThatSaysWhy() throws Exception {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), proxy.port())) {
            socket.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));

            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
        assertThat(proxy.log()).singleElement().asString().contains("WARN", "not in Thrift's binary protocol");
    }

    @Test
    void connectionsThatSendNothingCostNoBackendWorkAndNoLogLine() throws Exception {
        for (int i = 0; i < 1000; i++) {
            new Socket(InetAddress.getLoopbackAddress(), proxy.port()).close();
        }
        proxy.stop();

        assertThat(primary.acceptedConnections()).isZero();
        assertThat(proxy.log()).isEmpty();
    }

    @Test
    void aRequestPastTheLimitIsRefusedByName() throws Exception {
        proxy.server("unguarded: true", "clients.max-request-size: 64KB");

        assertThatThrownBy(() ->
                        proxy.client().create_database(new Database("big", "x".repeat(5_000_000), null, Map.of())))
                .isInstanceOf(MetaException.class)
                .hasMessageContaining("runs past 65536 bytes (clients.max-request-size)");
        assertThat(primary.receivedCalls()).isEmpty();
    }

    @Test
    void largeMessagesSpillAndLeaveNothingBehind() throws Exception {
        proxy.server("unguarded: true", "spill: {threshold: 1KB, dir: " + proxy.home() + "}");
        String description = "größe".repeat(300_000);
        Iface client = proxy.client();

        client.create_database(new Database("big", description, null, Map.of()));

        assertThat(client.get_database("big").getDescription()).isEqualTo(description);
        Threads.await(() -> proxy.start().spilledBytes() == 0);
        assertThat(proxy.home()).isEmptyDirectory();
    }

    @Test
    void aFullSpillSpaceFailsOnlyTheCallThatNeededIt() throws Exception {
        proxy.server("unguarded: true", "spill: {threshold: 1KB, max-size: 8KB}");
        Database big = new Database("big", "x".repeat(100_000), null, Map.of());
        Iface client = proxy.client();

        assertThatThrownBy(() -> client.create_database(big)).hasMessageContaining("spill.max-size");
        primary.direct().create_database(big);
        assertThatThrownBy(() -> client.get_database("big")).hasMessageContaining("spill.max-size");
        assertThat(client.get_all_databases()).contains("big");
    }

    @Test
    void aStopLetsCallsInFlightFinishAndClosesEverything() throws Exception {
        Iface idle = proxy.client();
        idle.get_all_databases();
        primary.clearReceivedCalls();
        primary.on("get_all_tables").freeze();
        Iface busy = proxy.client();
        Future<List<String>> inFlight = Threads.start(() -> busy.get_all_tables("sales"));
        Threads.await(() -> !primary.receivedCalls().isEmpty());

        Proxy running = proxy.start();
        Future<?> stopping = Threads.start(Executors.callable(running::close));
        Threads.await(() -> catchThrowable(idle::flushCache) instanceof TTransportException);
        assertThat(stopping.isDone()).isFalse();
        primary.clearFaults();

        assertThat(inFlight.get()).containsExactly("t");
        stopping.get();
        Threads.await(() -> primary.openConnections() == 0);
    }

    @Test
    void aWriteThatOutlastsTheStopIsToldThatItsOutcomeIsUnknown() throws Exception {
        proxy.server("unguarded: true", "thrift-server-stop-timeout-val-in-seconds: 1");
        primary.on("drop_table").freeze();
        Iface client = proxy.client();
        Future<Throwable> inFlight = Threads.start(() -> catchThrowable(() -> client.drop_table("sales", "t", false)));
        Threads.await(() -> !primary.receivedCalls().isEmpty());

        proxy.start().close();

        assertThat(inFlight.get()).isInstanceOf(MetaException.class).hasMessageContaining("outcome is unknown");
    }
}
