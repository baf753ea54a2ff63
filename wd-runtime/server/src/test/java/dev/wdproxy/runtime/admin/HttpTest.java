package dev.wdproxy.runtime.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.server.Server;
import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.http.Route;
import dev.wdproxy.spi.metrics.RuntimeStatus.Availability;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpTest {
    @RegisterExtension
    final ServerExtension proxy = new ServerExtension();

    final FakeMetastore primary = proxy.primary("a", FakeMetastore.builder());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/actuator/health",
                "/actuator/health/",
                "/actuator/health/liveness",
                "/actuator/health/readiness"
            })
    void probesSayUpEvenWithEveryMetastoreDown(String path) throws Exception {
        primary.stop();

        assertThat(proxy.http(path))
                .returns(200, HttpResponse::statusCode)
                .returns("{\"status\":\"UP\"}", HttpResponse::body);
    }

    @Test
    void whileCallsDrainItIsLiveButNotReady() throws Exception {
        Proxy running = proxy.start();
        primary.on("get_all_tables").freeze();
        Iface client = proxy.client();
        Future<?> inFlight = Threads.start(() -> client.get_all_tables("default"));
        Threads.await(() -> !primary.receivedCalls().isEmpty());
        proxy.http("/actuator/info");

        Future<?> stopping = Threads.start(Executors.callable(running::close));
        Threads.await(() -> proxy.http("/actuator/health/readiness").statusCode() == 503);
        assertThat(proxy.http("/actuator/health/liveness").statusCode()).isEqualTo(200);
        primary.clearFaults();
        inFlight.get();
        stopping.get();
    }

    @Test
    void infoAndUnknownPathsAnswerInJson() throws Exception {
        assertThat(new ObjectMapper()
                        .readTree(proxy.http("/actuator/info").body())
                        .at("/build/name")
                        .asText())
                .isEqualTo("wd");
        assertThat(new ObjectMapper()
                        .readTree(proxy.http("/no%22thing").body())
                        .path("path")
                        .asText())
                .isEqualTo("/no\"thing");
        assertThat(proxy.http("/nothing").statusCode()).isEqualTo(404);
        assertThat(proxy.http(
                                "/actuator/health",
                                request -> request.method("HEAD", HttpRequest.BodyPublishers.noBody()))
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void pluginsServeRoutesAndAnAdminRouteNeedsTheToken() throws Exception {
        proxy.server("admin-token: s3cret").plugins(Plugins.named("p", context -> {
            context.serve(
                    "/echo",
                    Route.Access.PUBLIC,
                    request -> Route.Response.ok("text/plain", request.query().toString()));
            context.serve("/inner", Route.Access.ADMIN, request -> Route.Response.ok("text/plain", "inner"));
            context.serve("/broken", Route.Access.PUBLIC, request -> {
                throw new IllegalStateException("hunter2");
            });
        }));

        assertThat(proxy.http("/echo?a=%C3%B6&a=2").body()).isEqualTo("{a=[ö, 2]}");
        assertThat(proxy.http("/inner").statusCode()).isEqualTo(401);
        assertThat(proxy.http("/inner", request -> request.header("Authorization", "Bearer s3cret"))
                        .body())
                .isEqualTo("inner");
        assertThat(proxy.http("/broken"))
                .returns(500, HttpResponse::statusCode)
                .extracting(HttpResponse::body)
                .asString()
                .doesNotContain("hunter2");
    }

    @Test
    void pollingMakesARealCallSoAFrozenOrBrokenMetastoreIsUnavailable() throws Exception {
        AtomicReference<Supplier<Availability>> status = new AtomicReference<>();
        proxy.plugins(Plugins.named(
                        "p",
                        context -> status.set(() -> context.status()
                                .availability(context.metastores().get(0)))))
                .server(
                        "status-polling-delay: 20",
                        "status-polling-delay-time-unit: milliseconds",
                        "connection-pool.connect-timeout: 500ms")
                .start();
        assertThat(status.get().get()).isEqualTo(Availability.UNKNOWN);
        proxy.http("/actuator/health");

        for (Runnable fault : List.<Runnable>of(
                () -> primary.onEveryCall().freeze(),
                () -> primary.on("get_database").fail(new MetaException("no database")))) {
            Threads.await(() -> status.get().get() == Availability.AVAILABLE);
            fault.run();
            Threads.await(() -> status.get().get() == Availability.UNAVAILABLE);
            primary.clearFaults();
        }
    }

    @Test
    void latencyIsAddedToTheTimeouts() throws Exception {
        proxy.server("configuration-properties: {hive.metastore.client.socket.timeout: 50ms}");
        primary.on("get_all_tables").delay(Duration.ofMillis(400));
        Iface client = proxy.client();
        assertThatThrownBy(() -> client.get_all_tables("default")).hasMessageContaining("did not answer in time");

        proxy.primary("a", primary.uri(), "latency: 30000").reload();
        assertThat(client.get_all_tables("default")).isEmpty();
    }

    @Test
    void aRepeatedTaskSurvivesAThrow() throws Exception {
        AtomicInteger runs = new AtomicInteger();
        proxy.plugins(Plugins.named(
                        "p",
                        context -> context.every(Duration.ofMillis(5), () -> {
                            if (runs.incrementAndGet() == 1) {
                                throw new IllegalStateException("once");
                            } else if (runs.get() == 2) {
                                throw new AssertionError("twice");
                            }
                        })))
                .start();

        Threads.await(() -> runs.get() > 3);
        assertThat(proxy.log()).contains("WARN A repeated task of plugin 'p' failed");
    }

    @Test
    void theKeysThatMoveProbesInWaggleDanceMoveThemHere() throws Exception {
        proxy.server(
                "management: {server.port: 0, endpoints.web.base-path: /manage}", "server.servlet.context-path: /wd");

        assertThat(proxy.http("/wd/manage/health/liveness").statusCode()).isEqualTo(200);
        assertThat(proxy.http("/wd/api/admin/federations").statusCode()).isEqualTo(200);
        InetSocketAddress second = proxy.httpAddresses().get(1);
        assertThat(second.getAddress().isLoopbackAddress()).isTrue();
        try (InputStream health = URI.create("http://127.0.0.1:" + second.getPort() + "/manage/health")
                .toURL()
                .openStream()) {
            assertThat(health).hasContent("{\"status\":\"UP\"}");
        }
    }

    @Test
    void aManagementPortInUseIsNamedByItsOwnKey() {
        proxy.server("management.server.port: " + primary.port()).start();

        assertThatThrownBy(proxy::httpAddresses).hasMessageStartingWith("management.server.port: cannot listen on");
    }

    @Test
    void aPortOfMinusOneTurnsHttpOff() {
        try (Server quiet = Server.start(
                Sources.of(Source.of(
                        "both.yml",
                        "port: 0\nbind-address: 127.0.0.1\nserver.port: -1\n"
                                + "primary-meta-store: {name: a, remote-meta-store-uris: '" + primary.uri() + "'}")),
                List.of(),
                proxy.home())) {
            assertThat(quiet.listenHttp()).isEmpty();
        }
    }

    @Test
    void tlsOnThePortStopsTheStartUnlessItIsOff() {
        assertThatThrownBy(proxy.server("server.ssl.key-store: /k.p12")::start)
                .hasMessageContaining("server.yml:1: server.ssl: needs a plugin that is not installed");

        assertThat(proxy.server("server.ssl: {enabled: '${TLS:false}', key-store: /k.p12}")
                        .httpAddresses())
                .hasSize(1);
    }
}
