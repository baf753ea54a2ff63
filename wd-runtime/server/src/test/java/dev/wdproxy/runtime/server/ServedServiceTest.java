package dev.wdproxy.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.http.Access;
import dev.wdproxy.spi.http.Route;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.service.Service;
import dev.wdproxy.spi.service.ServiceContext;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A plugin's service beside the server's ports, probes and file watcher. */
class ServedServiceTest {
    @RegisterExtension
    final ServerExtension wd = new ServerExtension();

    final FakeMetastore primary = wd.primary("a", FakeMetastore.builder());

    private volatile Supplier<Optional<Worker>> worker = Optional::empty;
    private volatile RuntimeStatus status;

    private final Plugin plugin = Plugins.named("worker", context -> {
        String queue = context.config("queue", String.class).orElse("etl");
        Supplier<Optional<Worker>> service = context.service(Worker.class, Worker::new, queue, Map.of("queue", queue));
        context.httpPort()
                .handle(
                        "/queue",
                        Access.PUBLIC,
                        (request, response) -> response.text(service.get().orElseThrow().queue));
        context.serve("/figures", Route.Access.PUBLIC, request -> Route.Response.ok("text/plain", "1"));
        worker = service;
        status = context.status();
    });

    @AfterEach
    void letTheDrainEnd() {
        worker.get().ifPresent(running -> running.mayFinish.countDown());
    }

    @Test
    void readinessWaitsForItAndItDrainsBesideTheThriftPortWhileTheChainAndTheProbesWork() throws Exception {
        wd.plugins(plugin);
        assertThat(wd.http("/queue").body()).isEqualTo("etl");
        assertThat(wd.http("/actuator/health/readiness").statusCode()).isEqualTo(503);
        assertThat(wd.http("/actuator/health/liveness").statusCode()).isEqualTo(200);
        Worker running = worker.get().orElseThrow();
        running.ready = true;
        assertThat(wd.http("/actuator/health/readiness").statusCode()).isEqualTo(200);
        running.ready = false;
        assertThat(wd.http("/actuator/health/readiness").statusCode()).isEqualTo(200);
        String base = "http://127.0.0.1:" + wd.httpAddresses().get(0).getPort();
        primary.on("get_all_tables").freeze();
        var client = wd.client();
        Future<List<String>> thriftCall = Threads.start(() -> client.get_all_tables("default"));
        Threads.await(() ->
                primary.receivedCalls().stream().anyMatch(call -> call.method().equals("get_all_tables")));

        Future<?> stop = Threads.start(() -> {
            wd.stop();
            return null;
        });
        running.draining.await();
        try {
            assertThat(thriftCall).isNotDone();
            primary.clearFaults();
            assertThat(thriftCall.get()).isEmpty();
            assertThat(statusOf(base + "/actuator/health/liveness")).isEqualTo(200);
            assertThat(statusOf(base + "/actuator/health/readiness")).isEqualTo(503);
            // Handlers drain too, and take no new requests. Routes, such as that of the metrics, still answer.
            Threads.await(() -> statusOf(base + "/queue") == 503);
            assertThat(statusOf(base + "/figures")).isEqualTo(200);
            assertThat(running.context.plugin().client(Caller.INTERNAL).get_all_databases())
                    .containsExactly("default");
            assertThat(running.closed).isFalse();
        } finally {
            running.mayFinish.countDown();
        }
        stop.get();
        assertThat(running.closed).isTrue();
    }

    @Test
    void oneThatAReloadAddsLeavesReadinessUp() throws Exception {
        wd.plugins(plugin).server("disabled-plugins: [worker]").start();
        wd.httpAddresses();

        wd.server("").reload();

        assertThat(worker.get().orElseThrow().isReady()).isFalse();
        assertThat(wd.http("/actuator/health/readiness").statusCode()).isEqualTo(200);
    }

    @Test
    @Tag("full")
    void aReloadThatIsStuckInAPluginDoesNotBlockTheStop() throws Exception {
        CountDownLatch stuck = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        CountDownLatch closed = new CountDownLatch(1);
        Plugin hangs = Plugins.named("hangs", context -> {
            if (context.config("hang", Boolean.class).orElse(false)) {
                context.onClose(closed::countDown);
                context.onStart(() -> {
                    stuck.countDown();
                    Uninterruptibles.awaitUninterruptibly(release);
                });
            }
        });
        String rest = "\nthrift-server-stop-timeout-val-in-seconds: 0"
                + "\nprimary-meta-store: {name: a, remote-meta-store-uris: '" + primary.uri() + "'}";
        Path file = Files.writeString(wd.home().resolve("wd.yml"), "hang: false" + rest);
        Server server = Server.start(Sources.of(Source.of(file)), List.of(hangs), wd.home());
        Files.writeString(file, "hang: true" + rest);
        stuck.await();

        try {
            Future<?> stop = Threads.start(() -> {
                server.close();
                return null;
            });
            Threads.await(stop::isDone);
        } finally {
            release.countDown();
        }

        Threads.await(() -> closed.getCount() == 0);
    }

    @Test
    @Tag("full")
    void anEditOfARestartKeyShowsInTheLastReload() throws Exception {
        String rest = "\nport: 0\nprimary-meta-store: {name: a, remote-meta-store-uris: '" + primary.uri() + "'}";
        Path file = Files.writeString(wd.home().resolve("wd.yml"), "queue: etl" + rest);
        wd.closeLater(Server.start(Sources.of(Source.of(file)), List.of(plugin), wd.home()));

        Files.writeString(file, "queue: hunter2" + rest);
        Threads.await(() -> status.lastReload().isPresent());

        assertThat(status.lastReload().orElseThrow().applied()).isTrue();
        assertThat(status.lastReload().orElseThrow().messages())
                .containsExactly(file + ":1: queue: the change needs a restart");
    }

    private static int statusOf(String url) throws Exception {
        return HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .version(HttpClient.Version.HTTP_1_1)
                .build()
                .send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    private static final class Worker implements Service {
        final ServiceContext<String> context;
        final String queue;
        final CountDownLatch draining = new CountDownLatch(1);
        final CountDownLatch mayFinish = new CountDownLatch(1);
        volatile boolean ready;
        volatile boolean closed;

        Worker(ServiceContext<String> context) {
            this.context = context;
            queue = context.config();
        }

        @Override
        public void start() {}

        @Override
        public boolean isReady() {
            return ready;
        }

        @Override
        public void drain(Duration timeout) throws InterruptedException {
            draining.countDown();
            mayFinish.await();
        }

        @Override
        public void close() {
            closed = true;
        }
    }
}
