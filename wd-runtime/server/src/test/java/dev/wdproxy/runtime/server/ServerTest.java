package dev.wdproxy.runtime.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.Kernel;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.state.StateFile;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.config.Settings;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateProvider;
import dev.wdproxy.spi.state.StateStore;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ServerTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @RegisterExtension
    final ServerExtension proxy = new ServerExtension();

    @Test
    void aTakenHttpPortLeavesNoPortThreadOrOpenStoreBehind() throws Exception {
        int taken = proxy.closeLater(new ServerSocket(0, 1, LOOPBACK)).getLocalPort();
        Store store = new Store(new StateFile(proxy.home()), new CountDownLatch(1), new CountDownLatch(0));
        Sources sources = Sources.of(Source.of("both.yml", """
                port: 0
                bind-address: 127.0.0.1
                server: {port: %s, address: 127.0.0.1}
                primary-meta-store: {name: a, remote-meta-store-uris: 'thrift://127.0.0.1:%s'}
                """.formatted(taken, taken)));
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Server server = proxy.closeLater(Server.create(sources, List.of(store), proxy.home()));
        int thrift = server.listen().getPort();
        assertThat(threadsOfWdExcept(before)).isNotEmpty();

        assertThatThrownBy(server::listenHttp)
                .isExactlyInstanceOf(ConfigurationException.class)
                .hasMessageStartingWith("server.port: cannot listen on 127.0.0.1:" + taken);

        assertThat(accepts(thrift)).isFalse();
        assertThat(store.closing().getCount()).isZero();
        Threads.await(() -> threadsOfWdExcept(before).isEmpty());
    }

    private static List<Thread> threadsOfWdExcept(Set<Thread> older) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("wd-") && !older.contains(thread))
                .toList();
    }

    @Test
    void readinessFailsWhileCallsDrainAndLivenessAnswersUntilTheChainHasClosed() throws Exception {
        Store store = new Store(new StateFile(proxy.home()), new CountDownLatch(1), new CountDownLatch(1));
        FakeMetastore fake = proxy.plugins(store).primary("a", FakeMetastore.builder());
        ThriftHiveMetastore.Client client = proxy.client();
        int thrift = proxy.port();
        int http = proxy.httpAddresses().get(0).getPort();
        Future<?> stop;
        try {
            assertThat(status(http, "readiness")).isEqualTo(200);
            fake.on("get_all_tables").freeze();
            client.send_get_all_tables("default");
            Threads.await(() ->
                    fake.receivedCalls().stream().anyMatch(call -> call.method().equals("get_all_tables")));

            stop = Threads.start(Executors.callable(proxy.start()::close));
            Threads.await(() -> !accepts(thrift));
            assertThat(status(http, "readiness")).isEqualTo(503);
            assertThat(store.closing().getCount()).isOne();

            fake.clearFaults();
            assertThat(client.recv_get_all_tables()).isEmpty();
            Threads.await(() -> store.closing().getCount() == 0);
            assertThat(status(http, "liveness")).isEqualTo(200);
        } finally {
            store.mayClose().countDown();
        }
        stop.get();
        assertThat(accepts(http)).isFalse();
    }

    private static int status(int port, String probe) throws IOException {
        try (Socket socket = new Socket(LOOPBACK, port)) {
            String request = "GET /actuator/health/" + probe + " HTTP/1.1\r\nHost: wd\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(US_ASCII));
            return Integer.parseInt(new String(socket.getInputStream().readAllBytes(), US_ASCII).substring(9, 12));
        }
    }

    private static boolean accepts(int port) throws IOException {
        try {
            new Socket(LOOPBACK, port).close();
            return true;
        } catch (ConnectException refused) {
            return false;
        }
    }

    @Test
    void aConstructorsExceptionArrivesWithoutGuicesWrapper() {
        Kernel kernel = new Kernel(Sources.of(Source.of("empty.yml", "")), List.of(), proxy.home());

        assertThatThrownBy(() -> Server.wire(
                        new KernelModule(kernel),
                        new ServerModule(),
                        binder -> binder.bind(Mistaken.class).asEagerSingleton()))
                .isExactlyInstanceOf(ConfigurationException.class)
                .hasMessage("some-key: is mistaken");
    }

    static final class Mistaken {
        @Inject
        Mistaken() {
            throw new ConfigurationException("some-key: is mistaken");
        }
    }

    /** A state store, which the kernel closes after the chain, and a router. Its close can be held up. */
    private record Store(StateFile file, CountDownLatch closing, CountDownLatch mayClose)
            implements Plugin, StateProvider, StateBackend {
        @Override
        public void configure(PluginContext context) {
            context.route((call, chain) -> chain.proceed(call));
        }

        @Override
        public Optional<StateBackend> provide(Settings settings) {
            return Optional.of(this);
        }

        @Override
        public StateStore namespace(String name) {
            return file.namespace(name);
        }

        @Override
        public void open() {}

        @Override
        public void requireWritable() {}

        @Override
        public void close() {
            closing.countDown();
            Uninterruptibles.awaitUninterruptibly(mayClose);
        }
    }
}
