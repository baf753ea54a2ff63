package dev.wdproxy.runtime.http;

import static dev.wdproxy.runtime.http.RawHttp.ask;
import static dev.wdproxy.runtime.http.RawHttp.head;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.http.Access;
import dev.wdproxy.spi.http.Handler;
import dev.wdproxy.spi.http.Route;
import dev.wdproxy.spi.http.WebPort;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Handlers at the start, across reloads, and at the stop. */
class HandlerLifeTest {
    private static final String TOKENS = "api-tokens: [{user: alice, token: alice-0123456789abcdef}]";
    private static final String ALICE = "Authorization: Bearer alice-0123456789abcdef";
    private static final Handler NOTHING = (request, response) -> {};

    @RegisterExtension
    final ServerExtension proxy = new ServerExtension();

    final FakeMetastore primary = proxy.primary("a", FakeMetastore.builder());
    final Semaphore entered = new Semaphore(0);
    final CountDownLatch release = new CountDownLatch(1);
    final List<String> closed = new CopyOnWriteArrayList<>();

    @AfterEach
    void releaseHandlers() {
        release.countDown();
    }

    /** Answers with the value of {@code door.word}, and has no handler without it. */
    private void door(PluginContext context) {
        int port = context.config("door.port", Integer.class).orElse(0);
        context.config("door.word", String.class).ifPresent(word -> {
            context.onClose(() -> closed.add(word));
            context.httpPort("door", port).handle("/", (request, response) -> {
                if (request.segments().contains("wait")) {
                    entered.release();
                    Uninterruptibles.awaitUninterruptibly(release);
                }
                response.text(word);
            });
        });
    }

    private InetSocketAddress startDoor(String... yaml) {
        return proxy.plugins(Plugins.named("door", this::door)).server(yaml).httpAddress("door");
    }

    private RawHttp blockedRequest(InetSocketAddress port) throws Exception {
        RawHttp http = proxy.closeLater(new RawHttp(port)).send(head("GET /wait", ALICE));
        assertThat(entered.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
        return http;
    }

    private void check(String yaml, Plugin... plugins) {
        String entry = "\nprimary-meta-store: {name: a, remote-meta-store-uris: '" + primary.uri() + "'}";
        Proxy.check(Sources.of(Source.of("f.yml", yaml + entry)), List.of(plugins), proxy.home());
    }

    @Test
    void handlersFollowReloadsAndARequestInFlightKeepsItsGeneration() throws Exception {
        InetSocketAddress port = startDoor(TOKENS, "door.word: one");
        RawHttp inFlight = blockedRequest(port);

        proxy.server(TOKENS, "door: {word: two, port: 1}").reload();
        assertThat(ask(port, "GET /", ALICE).body()).isEqualTo("two");
        assertThat(proxy.log()).anyMatch(line -> line.endsWith("door.port: the change needs a restart"));

        proxy.server(TOKENS).reload();
        assertThat(ask(port, "GET /", ALICE).status()).isEqualTo(404);
        assertThat(closed).doesNotContain("one");

        release.countDown();
        assertThat(inFlight.answer().body()).isEqualTo("one");
        Threads.await(() -> closed.contains("one"));
    }

    @Test
    void removingTheLastTokenLocksOutEvenAQueuedRequest() throws Exception {
        InetSocketAddress port = startDoor(TOKENS, "door.word: one", "http.max-requests: 1");
        blockedRequest(port);
        RawHttp queued = proxy.closeLater(new RawHttp(port)).send(head("GET /", ALICE));
        // There is one thread for authentication too, so by this answer the request above has usually had its turn.
        assertThat(ask(port, "GET /").status()).isEqualTo(401);

        proxy.server("door.word: one", "http.max-requests: 1").reload();
        assertThat(ask(port, "GET /", ALICE).status()).isEqualTo(403);
        release.countDown();

        assertThat(queued.answer().status()).isEqualTo(403);
    }

    @Test
    void aStopRefusesNewRequestsAndWaitsForThoseInFlight() throws Exception {
        InetSocketAddress port = startDoor(TOKENS, "door.word: one");
        InetSocketAddress main = proxy.httpAddresses().get(0);
        RawHttp inFlight = blockedRequest(port);

        Future<?> stopping = Threads.start(Executors.callable(proxy.start()::close));
        Threads.await(() -> ask(port, "GET /", ALICE).status() == 503);
        assertThat(ask(main, "GET /actuator/health/readiness").status()).isEqualTo(503);
        assertThat(ask(main, "GET /actuator/health/liveness").status()).isEqualTo(200);
        assertThat(stopping).isNotDone();

        release.countDown();
        assertThat(inFlight.answer().body()).isEqualTo("one");
        stopping.get();
    }

    @Test
    void aFrontDoorWithNoWayToAuthenticateDoesNotStart() {
        String mistake = "plugin 'door' serves only authenticated callers";

        assertThatThrownBy(() -> check("door.word: one", Plugins.named("door", this::door)))
                .hasMessageContaining(mistake);
        assertThatThrownBy(() -> startDoor("door.word: one")).hasMessageContaining(mistake);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /jobs                    | overlaps /jobs/all of plugin 'first'
            /jobs/all/7/             | overlaps /jobs/all of plugin 'first'
            /stats                   | overlaps /stats/now of plugin 'first'
            /api                     | overlaps wd's own /api/admin/federations
            /actuator/x              | overlaps wd's own /actuator
            /manage                  | overlaps wd's own /manage/health
            /                        | wd's own /actuator
            jobs                     | 'jobs' is not a path prefix
            /a/..                    | '/a/..' is not a path prefix
            """)
    void aPrefixThatIsTakenOrMalformedStopsTheStart(String prefix, String mistake) {
        Plugin first = Plugins.named("first", context -> {
            context.httpPort().handle("/jobs/all", Access.PUBLIC, NOTHING);
            context.httpPort().handle("/jobs/all2", Access.PUBLIC, NOTHING);
            context.serve("/stats/now", Route.Access.PUBLIC, request -> Route.Response.ok("text/plain", ""));
        });
        Plugin second = Plugins.named("second", context -> context.httpPort().handle(prefix, Access.PUBLIC, NOTHING));

        assertThatThrownBy(() -> check("management.endpoints.web.base-path: /manage", first, second))
                .hasMessageContaining(mistake)
                .hasMessageNotContaining("'first' cannot");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            48869 | 48869 is already the value of 'port'
            18000 | 18000 is already the value of 'server.port'
            8181  | 8181 is already the value of 'a.port'
            70000 | expected a port from 0 to 65535
            """)
    void checkReportsAPortThatCannotBeOpened(int number, String mistake) {
        Plugin first = Plugins.named("a", context -> context.httpPort("a", 8181));

        assertThatThrownBy(() -> check(
                        TOKENS + "\ndoor: {word: one, port: " + number + "}", first, Plugins.named("door", this::door)))
                .hasMessageContaining("f.yml:2: door.port: " + mistake);
    }

    @Test
    void aPluginsPrefixesMayNestButNotRepeat() {
        Plugin twice = Plugins.named("p", context -> {
            context.httpPort().handle("/v1", Access.PUBLIC, NOTHING);
            context.httpPort().handle("/v1/a", Access.PUBLIC, NOTHING);
            context.httpPort().handle("/v1/a/", Access.ADMIN, NOTHING);
        });

        assertThatThrownBy(() -> check("", twice))
                .hasMessageContaining("cannot serve /v1/a, which overlaps /v1/a of plugin 'p'")
                .hasMessageNotContaining("/v1 of");
    }

    /** Jetty catches everything that is thrown while it sets up a connection. */
    @Test
    void anOutOfMemoryErrorOnJettysThreadAlsoEndsTheProcess() throws Exception {
        OutOfMemoryError error = new OutOfMemoryError("simulated");
        CompletableFuture<Throwable> uncaught = new CompletableFuture<>();
        proxy.plugins(Plugins.named(
                "tls",
                context -> context.secure(WebPort.MAIN, () -> {
                    Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> uncaught.complete(thrown));
                    throw error;
                })));

        assertThatThrownBy(() -> ask(proxy.httpAddresses().get(0), "GET /")).isInstanceOf(IOException.class);
        assertThat(uncaught.get(1, TimeUnit.MINUTES)).isSameAs(error);
    }

    @Test
    void anOutOfMemoryErrorReachesTheHandlerThatEndsTheProcess() throws Exception {
        OutOfMemoryError error = new OutOfMemoryError("simulated");
        CompletableFuture<Throwable> uncaught = new CompletableFuture<>();
        proxy.plugins(Plugins.named(
                "p",
                context -> context.httpPort().handle("/p", Access.PUBLIC, (in, out) -> {
                    Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> uncaught.complete(thrown));
                    throw new IOException(error);
                })));

        assertThatThrownBy(() -> ask(proxy.httpAddresses().get(0), "GET /p")).isInstanceOf(IOException.class);
        assertThat(uncaught.get(1, TimeUnit.MINUTES)).isSameAs(error);
    }
}
