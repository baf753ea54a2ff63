package dev.wdproxy.runtime.http;

import static dev.wdproxy.runtime.http.RawHttp.ask;
import static dev.wdproxy.runtime.http.RawHttp.head;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.http.Access;
import dev.wdproxy.spi.http.Handler;
import dev.wdproxy.spi.http.WebPort;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.TestCertificate;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Slow clients on loopback. Both ends are in this process, so a test holds about 3,100 file descriptors. */
class SlowClientsTest {
    private static final int CLIENTS = 2_000;
    private static final int CAP = 1_000;

    /** What one client gets of a plugin's 64 threads. */
    private static final int SHARE = 56;

    private static final String LIVENESS = "GET /actuator/health/liveness";
    private static final String SLOW_BODY = head("POST /read", "Content-Length: 1000") + "x";

    /** No timeout comes to the rescue. */
    private static final String LIMITS = "http: {timeout: 1h, max-connections: " + CAP + "}";

    @RegisterExtension
    final ServerExtension proxy = new ServerExtension()
            .server(LIMITS, "api-tokens: [{user: a, token: a-0123456789abcdef}, {user: b, token: b-0123456789abcdef}]")
            .plugins(
                    Plugins.named("slow", this::slow),
                    Plugins.named(
                            "other",
                            context -> context.httpPort()
                                    .handle("/other", Access.PUBLIC, (request, response) -> response.text("fine"))));

    final FakeMetastore primary = proxy.primary("a", FakeMetastore.builder());
    final AtomicInteger entered = new AtomicInteger();
    final List<SocketChannel> clients = new ArrayList<>();

    private void slow(PluginContext context) {
        Handler read = (request, response) -> {
            entered.incrementAndGet();
            request.body().readAllBytes();
        };
        context.httpPort().handle("/read", Access.PUBLIC, read);
        context.httpPort().handle("/user", read);
        context.httpPort("door", 0).handle("/read", read);
        context.httpPort().handle("/write", Access.PUBLIC, (request, response) -> {
            entered.incrementAndGet();
            OutputStream out = response.stream("text/plain");
            byte[] block = new byte[8192];
            while (true) {
                out.write(block);
            }
        });
    }

    @AfterEach
    void hangUp() throws IOException {
        for (SocketChannel client : clients) {
            client.close();
        }
    }

    private InetSocketAddress main() {
        return proxy.httpAddresses().get(0);
    }

    private void connect(InetSocketAddress port, String bytes) throws IOException {
        SocketChannel client = SocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 1024);
        clients.add(client);
        client.connect(port);
        client.write(ByteBuffer.wrap(bytes.getBytes(ISO_8859_1)));
        client.configureBlocking(false);
    }

    /** Probes while the clients arrive, and again once the server has closed all that it may not keep. */
    private void flood(InetSocketAddress port, String bytes, int served, Callable<Integer> probe) throws Exception {
        for (int i = 1; i <= CLIENTS; i++) {
            connect(port, bytes);
            if (i % 500 == 0) {
                assertThat(probe.call()).isEqualTo(200);
            }
        }
        Threads.await(() -> entered.get() >= served && open() <= CAP + served);
        assertThat(probe.call()).isEqualTo(200);
        assertThat(open()).isGreaterThan(CAP - 100);
        assertThat(entered).hasValue(served);
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> thread.getName().startsWith("wd-http"))
                .hasSizeBetween(2, 25);
    }

    private long open() {
        ByteBuffer unread = ByteBuffer.allocate(32 * 1024);
        return clients.stream()
                .filter(client -> {
                    try {
                        return client.read(unread.clear()) >= 0;
                    } catch (IOException reset) {
                        return false;
                    }
                })
                .count();
    }

    private int probe() throws IOException {
        return ask(main(), LIVENESS).status();
    }

    private void assertOthersAreServed() throws IOException {
        assertThat(ask(main(), "GET /other").body()).isEqualTo("fine");
        assertThat(ask(main(), "GET /api/admin/federations").status()).isEqualTo(200);
    }

    @Test
    void slowHeaders() throws Exception {
        flood(main(), "GET /other HTTP/1.1\r\nHost: a\r\nX-Slow: ", 0, this::probe);
        assertOthersAreServed();
    }

    @Test
    void slowBodiesToABlockingHandler() throws Exception {
        flood(main(), SLOW_BODY, SHARE, this::probe);
        assertOthersAreServed();
    }

    @Test
    void clientsThatNeverReadTheAnswer() throws Exception {
        flood(main(), head("GET /write"), SHARE, this::probe);
        assertOthersAreServed();
    }

    /** Their answers are written by the same threads that serve the probe. */
    @Test
    @Tag("full")
    void clientsThatPipelineProbesAndNeverRead() throws Exception {
        flood(main(), head(LIVENESS).repeat(200), 0, this::probe);
    }

    @Test
    void slowTlsHandshakes() throws Exception {
        TestCertificate ca = TestCertificate.authority("CN=ca");
        SSLContext tls = ca.trustedBy(ca.issue("CN=wd", "127.0.0.1"));
        proxy.plugins(Plugins.named("tls", context -> context.secure(WebPort.MAIN, tls::createSSLEngine)));
        SSLEngine client = tls.createSSLEngine();
        client.setUseClientMode(true);
        ByteBuffer hello = ByteBuffer.allocate(client.getSession().getPacketBufferSize());
        client.wrap(ByteBuffer.allocate(0), hello);

        flood(main(), new String(hello.array(), 0, hello.position() - 1, ISO_8859_1), 0, () -> {
            try (RawHttp http = new RawHttp(tls.getSocketFactory().createSocket("127.0.0.1", main().getPort()))) {
                return http.send(head(LIVENESS)).answer().status();
            }
        });
    }

    @Test
    @EnabledOnOs(OS.LINUX) // Elsewhere loopback has one address.
    void atTheCapTheBusiestAddressLosesItsConnectionsFirst() throws Exception {
        proxy.server("http: {timeout: 1h, max-connections: 10}").plugins();
        RawHttp oldest = connectFrom("127.0.0.2");
        for (int i = 0; i < 30; i++) {
            connect(main(), "GET");
        }
        Threads.await(() -> open() <= 9);

        assertThat(oldest.send(head(LIVENESS)).answer().status()).isEqualTo(200);
    }

    /** As when a node sends its liveness and readiness probes together. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void twoProbesFromOneAddressOutlastSlowClientsFromManyAddresses() throws Exception {
        proxy.server("http: {timeout: 1h, max-connections: 10}").plugins();
        for (int i = 2; i < 12; i++) {
            assertThat(connectFrom("127.0.0." + i).send(head(LIVENESS)).answer().status())
                    .isEqualTo(200);
        }
        RawHttp first = connectFrom("127.0.0.1");
        assertThat(first.send(head(LIVENESS)).answer().status()).isEqualTo(200);

        assertThat(probe()).isEqualTo(200);
        assertThat(first.send(head(LIVENESS)).answer().status()).isEqualTo(200);
    }

    private RawHttp connectFrom(String address) throws IOException {
        return proxy.closeLater(
                new RawHttp(new Socket(main().getAddress(), main().getPort(), InetAddresses.forString(address), 0)));
    }

    @Test
    void slowClientsOfAPublicPathTakeNoThreadFromThePluginsUsers() throws Exception {
        proxy.server("http: {timeout: 1h, max-requests: 1}", "api-tokens: [{user: a, token: a-0123456789abcdef}]");
        connect(main(), SLOW_BODY);
        Threads.await(() -> entered.get() == 1);

        assertThat(ask(main(), "POST /user", "Authorization: Bearer a-0123456789abcdef")
                        .status())
                .isEqualTo(200);
    }

    @Test
    void oneUserOnAPluginsPortLeavesRoomForOtherUsersAndPorts() throws Exception {
        InetSocketAddress door = proxy.httpAddress("door");
        for (int i = 0; i < 100; i++) {
            connect(door, head("POST /read", "Authorization: Bearer a-0123456789abcdef", "Content-Length: 9"));
        }
        Threads.await(() -> entered.get() == SHARE);

        assertThat(ask(door, "POST /read", "Authorization: Bearer b-0123456789abcdef")
                        .status())
                .isEqualTo(200);
        assertThat(ask(main(), "POST /read").status()).isEqualTo(200);
        assertThat(entered).hasValue(SHARE + 2);
    }

    /** Sends a request until a handler has it. On a busy machine, a short timeout can end a request before that. */
    private RawHttp untilHandled(String request) throws Exception {
        int before = entered.get();
        AtomicReference<RawHttp> latest = new AtomicReference<>();
        Threads.await(() -> {
            RawHttp http = proxy.closeLater(new RawHttp(main())).send(request);
            latest.set(http);
            Threads.await(() -> entered.get() > before || http.hasReacted());
            return entered.get() > before;
        });
        return latest.get();
    }

    private void awaitStatus(String methodAndPath, int status) throws Exception {
        Threads.await(() -> {
            try {
                return ask(main(), methodAndPath).status() == status;
            } catch (IOException timedOutEarly) {
                return false;
            }
        });
    }

    /** Sends a byte at a time, so that the connection is never idle. */
    private static void trickleUntilTheServerReacts(RawHttp http) throws Exception {
        Threads.await(() -> http.hasReacted() || http.send("x").hasReacted());
    }

    @Test
    void theTimeoutEndsEveryKindOfSlowClient() throws Exception {
        proxy.server("http: {timeout: 200ms, max-requests: 1}", "api-tokens: [{user: a, token: a-0123456789abcdef}]");
        RawHttp idle = proxy.closeLater(new RawHttp(main()));

        RawHttp body = untilHandled(head("POST /read", "Content-Length: 100000"));
        trickleUntilTheServerReacts(body);
        assertThat(body.answer().status()).isEqualTo(408);

        RawHttp headers = proxy.closeLater(new RawHttp(main())).send("GET / HTTP/1.1\r\nX: ");
        trickleUntilTheServerReacts(headers);
        assertThatThrownBy(headers::answer).isInstanceOf(IOException.class);
        assertThat(idle.socket.getInputStream().read()).isEqualTo(-1);

        untilHandled(head("GET /write"));
        awaitStatus("POST /read", 200);
    }

    @Test
    void aQueuedRequestTimesOutButAHandlerMayTakeLonger() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        proxy.server("http: {timeout: 200ms, max-requests: 1}")
                .plugins(Plugins.named(
                        "p",
                        context -> context.httpPort().handle("/p", Access.PUBLIC, (in, out) -> {
                            entered.incrementAndGet();
                            Uninterruptibles.awaitUninterruptibly(release);
                            out.send("text/plain", in.body().readAllBytes());
                        })));
        RawHttp first;
        try {
            first = untilHandled(head("POST /p", "Content-Length: 2") + "ok");
            awaitStatus("GET /p", 503);
            awaitStatus("GET /p", 503);
        } finally {
            release.countDown();
        }

        assertThat(first.answer().body()).isEqualTo("ok");
        assertThat(entered).hasValue(1);
    }
}
