package dev.wdproxy.runtime.listener;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.add_partitions_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_tables_args;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    private final AtomicReference<RuntimeStatus> status = new AtomicReference<>();

    @RegisterExtension
    final ServerExtension proxy = new ServerExtension()
            .server("unguarded: true")
            .plugins(Plugins.named("status", context -> status.set(context.status())));

    final FakeMetastore primary = proxy.primary(
            "a", FakeMetastore.builder().database("sales", db -> db.table("t", t -> t.partitionKey("day", "string"))));

    private Socket connect() throws IOException {
        return proxy.closeLater(new Socket(InetAddress.getLoopbackAddress(), proxy.port()));
    }

    /** The start of a call whose one string claims a length. */
    private static byte[] claiming(int length) {
        return ByteBuffer.allocate(31)
                .putInt(0x80010001)
                .putInt(12)
                .put("get_database".getBytes(UTF_8))
                .putInt(1)
                .put(TType.STRING)
                .putShort((short) 1)
                .putInt(length)
                .array();
    }

    private static long workerThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("wd-\\d+"))
                .count();
    }

    @Test
    void aThousandIdleClientsHoldNoBackendConnectionAndFewThreadsAndKeepTheirSessions() throws Exception {
        List<Iface> clients = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            clients.add(proxy.client("user" + i % 3));
            clients.get(i).get_all_tables("user" + i % 3);
        }
        for (int i = 0; i < 1000; i++) {
            clients.get(i).get_all_tables("user" + i % 3);
        }

        assertThat(primary.receivedCalls())
                .hasSize(2000)
                .allMatch(call ->
                        call.arguments(get_all_tables_args.class).getDb_name().equals(call.user()));
        assertThat(primary.acceptedConnections()).isEqualTo(3);
        Threads.await(() -> workerThreads() < 50);
        proxy.stop();
        assertThatThrownBy(clients.get(999)::get_all_databases).isInstanceOf(TTransportException.class);
    }

    @Test
    void manyClientsAtOnceAllGetTheirOwnAnswersWhileOthersAreIdle() throws Exception {
        for (int i = 0; i < 300; i++) {
            connect();
        }
        primary.on("get_all_tables").answer(get_all_tables_args.class, arguments -> List.of(arguments.getDb_name()));
        List<Future<Boolean>> threads = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            String name = "db" + i;
            threads.add(Threads.start(() -> {
                for (int call = 0; call < 5; call++) {
                    ThriftHiveMetastore.Client client = proxy.client("alice");
                    assertThat(client.get_all_tables(name)).containsExactly(name);
                    client.getInputProtocol().getTransport().close();
                }
                return true;
            }));
        }

        for (Future<Boolean> thread : threads) {
            assertThat(thread.get()).isTrue();
        }
        assertThat(primary.acceptedConnections()).isLessThanOrEqualTo(64);
        assertThat(primary.receivedCalls()).hasSize(1000);
        Threads.await(() -> status.get().clientConnections() == 300);
    }

    @Test
    void aClientPastTheLimitIsToldSoAndGetsInOnceAnotherLeaves() throws Exception {
        proxy.server("clients.max-connections: 2");
        Socket first = connect();
        proxy.client().get_all_databases();

        assertThatThrownBy(() -> proxy.client("alice"))
                .isInstanceOf(MetaException.class)
                .hasMessageContaining("2 clients already (clients.max-connections)");
        first.close();
        Threads.await(() -> status.get().clientConnections() == 1);
        assertThat(proxy.client("alice").get_all_databases()).contains("sales");
    }

    @Test
    void aClientThatStallsInARequestIsClosedAndLeavesNothing() throws Exception {
        proxy.server("clients.transfer-timeout: 2s", "spill.threshold: 1KB");
        Socket stalled = connect();
        stalled.getOutputStream().write(claiming(900_000_000));
        stalled.getOutputStream().write(new byte[100_000]);
        Threads.await(() -> proxy.start().spilledBytes() > 0);
        assertThat(proxy.start().spilledBytes()).isLessThanOrEqualTo(100_100);

        assertThat(stalled.getInputStream().read()).isEqualTo(-1);
        Threads.await(() -> proxy.start().spilledBytes() == 0
                && status.get().clientConnections() == 0
                && !proxy.log().isEmpty());
        assertThat(proxy.log()).singleElement().asString().contains("stalled past clients.transfer-timeout");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClientThatTakesNoReplyHoldsNoBackendAndLeavesNothing(boolean vanishes) throws Exception {
        proxy.server("connection-pool.max-connections: 1", vanishes ? "" : "clients.transfer-timeout: 3s");
        primary.on("get_database").answer(arguments -> new Database("sales", "x".repeat(30_000_000), null, Map.of()));
        ThriftHiveMetastore.Client slow = proxy.client();
        slow.send_get_database("sales");
        Threads.await(() -> proxy.start().spilledBytes() > 30_000_000);

        assertThat(proxy.client().get_all_tables("sales")).containsExactly("t");
        if (vanishes) {
            slow.getInputProtocol().getTransport().close();
        }
        Threads.await(() -> proxy.start().spilledBytes() == 0 && status.get().clientConnections() == 1);
    }

    @Test
    void aClaimPastTheLimitIsRefusedWithoutWaitingForTheBytes() throws Exception {
        Socket client = connect();
        client.getOutputStream().write(claiming(Integer.MAX_VALUE));

        assertThat(new String(client.getInputStream().readAllBytes(), UTF_8)).contains("clients.max-request-size");
    }

    @Test
    void aRequestNestedPastTheLimitIsRefusedByName() throws Exception {
        ByteBuffer nested = ByteBuffer.allocate(4001);
        for (int depth = 0; depth < 1000; depth++) {
            nested.put(TType.STRUCT).putShort((short) 9);
        }

        assertThatThrownBy(() -> proxy.rawClient().call("get_database", nested.array()))
                .isInstanceOf(MetaException.class)
                .hasMessageContaining("nested more than 64 levels");
        assertThat(primary.allReceivedCalls()).noneMatch(call -> call.method().equals("get_database"));
    }

    @Test
    void aReplyPastThriftsOwnCapArrivesWholeWhileSmallCallsGoOn() throws Exception {
        long cap = TConfiguration.DEFAULT_MAX_MESSAGE_SIZE;
        String name = "x".repeat(1 << 20);
        primary.on("get_all_tables").answer(arguments -> Collections.nCopies(101, name));
        ThriftHiveMetastore.Client large = proxy.client();
        large.send_get_all_tables("sales");
        Threads.await(() -> proxy.start().spilledBytes() > cap);

        assertThat(proxy.client().get_all_databases()).contains("sales");
        TProtocol reply = large.getInputProtocol();
        reply.readMessageBegin();
        assertThat(reply.readFieldBegin().id).isZero();
        assertThat(reply.readListBegin().size).isEqualTo(101);
        for (int i = 0; i < 101; i++) {
            assertThat(reply.readString().equals(name)).isTrue();
        }
        assertThat(reply.readFieldBegin().type).isEqualTo(TType.STOP);
    }

    @Test
    void manyUnfinishedRequestsGoToDiskRatherThanFillTheHeap() throws Exception {
        long budget = Runtime.getRuntime().maxMemory() / 16;
        int size = 400_000;
        for (long sent = 0; sent < 2 * budget; sent += size) {
            OutputStream out = connect().getOutputStream();
            out.write(claiming(size + 1));
            out.write(new byte[size]);
        }

        Threads.await(() -> proxy.start().spilledBytes() > budget / 2);
        assertThat(proxy.client().get_all_databases()).contains("sales");
    }

    @Test
    void aSpillFolderThatCannotBeWrittenFailsOnlyTheCallThatNeededIt() throws Exception {
        Path folder = Files.createDirectory(proxy.home().resolve("spill"));
        Iface client =
                proxy.server("spill: {threshold: 1KB, dir: " + folder + "}").client();
        primary.direct().create_database(new Database("big", "x".repeat(5000), null, Map.of()));
        Files.delete(folder);

        assertThatThrownBy(() -> client.get_database("big")).hasMessageContaining("could not be stored on disk");
        assertThat(client.get_all_databases()).contains("big");
    }

    @Test
    void theDefaultsLetFortyThousandPartitionsBeAddedAtOnce() throws Exception {
        List<FieldSchema> columns = IntStream.range(0, 20)
                .mapToObj(i -> new FieldSchema("column_" + i, "string", "a comment"))
                .toList();
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(columns);
        List<Partition> partitions = IntStream.range(0, 40_000)
                .mapToObj(i -> new Partition(List.of("d" + i), "SALES", "t", 0, 0, storage, Map.of()))
                .toList();
        primary.on("add_partitions")
                .answer(add_partitions_args.class, arguments -> (int) arguments.getNew_parts().stream()
                        .filter(partition -> partition.getDbName().equals("sales"))
                        .count());

        assertThat(proxy.client().add_partitions(partitions)).isEqualTo(40_000);
    }
}
