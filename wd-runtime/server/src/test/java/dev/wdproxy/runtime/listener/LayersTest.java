package dev.wdproxy.runtime.listener;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Rejection;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.connect.ClientLayer;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.Level;
import dev.wdproxy.spi.connect.MetastoreLayer;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A layer that takes a line with a name for proof, and one that opens a metastore's connections by a detour. */
class LayersTest {
    @RegisterExtension
    final ServerExtension proxy = new ServerExtension();

    private final FakeMetastore primary =
            proxy.primary("main", FakeMetastore.builder().database("sales"));
    private final List<Caller> callers = new CopyOnWriteArrayList<>();
    private final List<Rejection> rejections = new CopyOnWriteArrayList<>();

    private final Plugin password = Plugins.named("password", context -> {
        context.onRejection(rejections::add);
        context.intercept(Stage.OBSERVE, (call, chain) -> {
            callers.add(call.caller());
            return chain.proceed(call);
        });
        if (context.hiveSettings().get("sasl.enabled", Boolean.class).orElse(false)) {
            context.hiveSettings().honour("sasl.enabled");
            context.addLayer(Level.CARRIER, "a name", LayersTest::accept);
        }
    });

    private static ClientLayer.Client accept(ClientLayer.Client below) throws IOException {
        String name = new String(below.input().readNBytes(5), UTF_8);
        if (!name.equals("alice")) {
            throw new IOException("nobody is called " + name);
        }
        Caller caller = below.caller().get().provenAs(name, new Caller.Proof("password"));
        return new ClientLayer.Client(below.input(), below.output(), () -> caller);
    }

    private void requireNames(String... more) {
        proxy.plugins(password)
                .server("configuration-properties: {hive.metastore.sasl.enabled: true}", String.join("\n", more));
    }

    private TSocket connect(String name) throws TException {
        TSocket socket = proxy.closeLater(new TSocket("127.0.0.1", proxy.port()));
        socket.open();
        socket.write(name.getBytes(UTF_8));
        socket.flush();
        return socket;
    }

    private Iface client(String name) throws TException {
        return new ThriftHiveMetastore.Client(new TBinaryProtocol(connect(name)));
    }

    @Test
    void aClaimNeverReplacesAnAuthenticatedName() throws Exception {
        requireNames();
        Iface client = client("alice");

        assertThatThrownBy(() -> client.set_ugi("root", List.of("wheel"))).hasMessageContaining("may not act as");
        client.set_ugi("alice", List.of("wheel"));
        client.get_all_tables("sales");

        assertThat(callers).hasSize(3).allSatisfy(caller -> {
            assertThat(caller.user()).contains("alice");
            assertThat(caller.groups()).isEmpty();
            assertThat(caller.isAuthenticated()).isTrue();
        });
        assertThat(primary.receivedCalls()).singleElement().matches(call -> "alice".equals(call.user()));
    }

    @Test
    void aRefusalIsOneLineAndASilentProbeNone() throws Exception {
        requireNames();
        connect("").close();

        assertThatThrownBy(() -> client("bo\nb!").get_all_databases()).isInstanceOf(TTransportException.class);

        assertThat(proxy.log()).singleElement().asString().contains("WARN", "nobody is called bo\\u000ab!");
        assertThat(rejections).map(Rejection::reason).containsExactly(Rejection.Reason.UNAUTHENTICATED);
        assertThat(callers).isEmpty();
    }

    @Test
    void aStalledHandshakeBlocksNobodyAndIsEnded() throws Exception {
        requireNames("clients.handshake-timeout: 1s");
        TSocket stalled = connect("al");
        Iface other = client("alice");

        assertThat(other.get_all_databases()).contains("sales");
        assertThatThrownBy(() -> stalled.readAll(new byte[1], 0, 1)).isInstanceOf(TTransportException.class);

        assertThat(proxy.log()).singleElement().asString().contains("clients.handshake-timeout");
        assertThat(other.get_all_databases()).contains("sales");
    }

    @Test
    void manyIdleClientsKeepTheirNames() throws Exception {
        requireNames();
        List<Iface> clients = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            clients.add(client("alice"));
        }

        for (int round = 0; round < 2; round++) {
            for (Iface client : clients) {
                client.get_all_databases();
            }
        }

        assertThat(callers).hasSize(600).allMatch(Caller::isAuthenticated);
    }

    @Test
    void aReloadThatAsksForNamesEndsConnectionsWithoutOne() throws Exception {
        Iface nameless = proxy.plugins(password).client();
        nameless.get_all_databases();

        requireNames();
        proxy.reload();

        assertThatThrownBy(nameless::get_all_databases).isInstanceOf(TTransportException.class);
        assertThat(client("alice").get_all_databases()).contains("sales");
    }

    @Test
    void aReloadThatAsksLessOfClientsIsAWarning() throws Exception {
        requireNames();
        proxy.start();
        proxy.reload();
        assertThat(proxy.log()).isEmpty();

        proxy.server("").reload();

        assertThat(proxy.log()).singleElement().asString().contains("WARN", "no authentication, in place of a name");
    }

    @Test
    void aRefusedRequestIsNotPutDownToWhoeverCalledBefore() throws Exception {
        AtomicBoolean hasProof = new AtomicBoolean(true);
        ClientLayer eachRequest = below -> {
            Caller unknown = below.caller().get();
            InputStream input = new FilterInputStream(below.input()) {
                @Override
                public int read(byte[] into, int offset, int length) throws IOException {
                    if (!hasProof.get()) {
                        throw new ClientLayer.RefusedException("this request has no proof");
                    }
                    return super.read(into, offset, length);
                }
            };
            Caller alice = unknown.provenAs("alice", new Caller.Proof("password"));
            return new ClientLayer.Client(input, below.output(), () -> hasProof.get() ? alice : unknown);
        };
        Iface client = proxy.plugins(
                        password,
                        Plugins.named("each", context -> context.addLayer(Level.CARRIER, "proofs", eachRequest)))
                .client();
        client.get_all_databases();
        hasProof.set(false);

        assertThatThrownBy(client::get_all_databases).isInstanceOf(TTransportException.class);

        assertThat(callers).singleElement().matches(Caller::isAuthenticated);
        assertThat(rejections)
                .singleElement()
                .matches(refused -> refused.caller().user().isEmpty());
    }

    @Test
    void aMetastoresLayerCanRefuseOneUserAndIsHeldToTheDeadline() throws Exception {
        MetastoreLayer layer = (below, address, timeout, caller) -> {
            Dialer.Connection socket = below.dial(address, timeout);
            if (caller.user().equals(Optional.of("bob"))) {
                throw new CallRefusedException("not bob");
            }
            if (caller.user().equals(Optional.of("carol")) && socket.input().read() < 0) {
                throw new IOException("closed");
            }
            return socket;
        };
        proxy.server("connection-pool.connect-timeout: 500ms")
                .plugins(Plugins.named(
                        "picky",
                        context -> context.addLayer(context.metastores().get(0), Level.CARRIER, layer)));

        assertThatThrownBy(() -> proxy.client("bob").get_all_databases()).hasMessageContaining("not bob");
        assertThatThrownBy(() -> proxy.client("carol").get_all_databases()).hasMessageContaining("handshake in time");

        assertThat(proxy.client("alice").get_all_databases()).contains("sales");
        Threads.await(() -> primary.openConnections() == 1);
    }
}
