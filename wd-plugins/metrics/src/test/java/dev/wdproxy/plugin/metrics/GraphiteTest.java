package dev.wdproxy.plugin.metrics;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphiteTest {
    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension();

    final FakeMetastore primary = proxy.primary("eu west.1", FakeMetastore.builder());

    private ServerSocket listen(int port) throws IOException {
        ServerSocket graphite = proxy.closeLater(new ServerSocket());
        graphite.setReuseAddress(true);
        graphite.setReceiveBufferSize(4096);
        graphite.setSoTimeout(60_000);
        graphite.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        return graphite;
    }

    private static List<String> nextPush(ServerSocket graphite) throws IOException {
        try (Socket push = graphite.accept()) {
            return new String(push.getInputStream().readAllBytes(), US_ASCII)
                    .lines()
                    .toList();
        }
    }

    private void pushTo(int port, String keys) {
        proxy.server("graphite: {host: 127.0.0.1, port: " + port + ", poll-interval: 20, " + keys + "}");
    }

    @Test
    void everySeriesIsPushedAsAPlaintextLineUnderThePrefix() throws Exception {
        ServerSocket graphite = listen(0);
        proxy.plugins(new Metrics(), Plugins.named("jobs", context -> {
            context.timer("job_duration", "Jobs' time", "queue").record(Duration.ofMillis(250), "etl");
            context.gauge("jobs_running", "Jobs", "queue").track(() -> 3, "etl");
        }));
        long before = Instant.now().getEpochSecond();
        proxy.client().get_database("default");

        pushTo(graphite.getLocalPort(), "prefix: aws.wd");
        proxy.reload();

        assertThat(nextPush(graphite))
                .allMatch(line -> line.matches("aws\\.wd(\\.[\\w-]+)+ -?\\d+(\\.\\d+)? \\d+"))
                .allMatch(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)) >= before)
                .map(line -> line.substring(0, line.lastIndexOf(' ')))
                .contains(
                        "aws.wd.wd_metastore_calls_total.metastore.eu_west_1.operation.get_database.outcome.answered 1.0",
                        "aws.wd.wd_call_duration_seconds_bucket.operation.get_database.le._Inf 1.0",
                        // The plugin has been configured twice, and the timer has kept the first duration.
                        "aws.wd.wd_job_duration_seconds_bucket.queue.etl.le.0_25 2.0",
                        "aws.wd.wd_jobs_running.queue.etl 3.0",
                        "aws.wd.wd_client_connections 1.0")
                .anyMatch(line -> line.startsWith("aws.wd.jvm_memory_bytes_used.area.heap "));
    }

    @Test
    void aServerThatIsDownIsLoggedOnceAndUsedWhenItIsBack() throws Exception {
        ServerSocket gone = listen(0);
        pushTo(gone.getLocalPort(), "prefix: ''");
        proxy.start();
        gone.close();

        Threads.await(() -> Scrape.of(proxy).value("wd_graphite_failures_total") >= 3);

        assertThat(proxy.client().get_all_databases()).contains("default");
        assertThat(proxy.log())
                .filteredOn(line -> line.contains("Cannot push to Graphite"))
                .hasSize(1);
        assertThat(nextPush(listen(gone.getLocalPort()))).anyMatch(line -> line.startsWith("wd_client_connections "));
        Threads.await(() -> proxy.log().stream().anyMatch(line -> line.endsWith("takes metrics again")));
    }

    @Test
    void aServerThatStopsReadingIsGivenUpOnAndTriedAgain() throws Exception {
        // More than the kernel buffers for a connection.
        pushTo(listen(0).getLocalPort(), "timeout: 100ms, prefix: " + "p".repeat(200_000));

        assertThat(proxy.client().get_all_databases()).contains("default");

        Threads.await(() -> Scrape.of(proxy).value("wd_graphite_failures_total") >= 2);
        assertThat(proxy.log()).anyMatch(line -> line.endsWith("within graphite.timeout"));
    }

    @Test
    void aPushThatIsStuckHoldsUpNoCallScrapeReloadOrStop() throws Exception {
        ServerSocket graphite = listen(0);
        pushTo(graphite.getLocalPort(), "timeout: 1h, prefix: " + "p".repeat(200_000));
        proxy.start();
        Socket unread = proxy.closeLater(graphite.accept());

        assertThat(proxy.client().get_all_databases()).contains("default");
        assertThat(Scrape.of(proxy).value("wd_graphite_failures_total")).isZero();
        proxy.server("").reload();
        proxy.stop();

        assertThat(new String(unread.getInputStream().readAllBytes(), US_ASCII)).doesNotContain("jvm_info");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            prefix: ''                                                 | PT5S
            poll-interval: 250                                         | PT0.25S
            pollInterval: 2, poll_interval_time_unit: minutes          | PT2M
            poll-time: 1000                                            | PT1S
            poll-time: 7, poll-time-unit: SECONDS                      | PT7S
            poll-interval: 3000, poll-time: 1, poll-time-unit: MINUTES | PT3S
            """)
    void theIntervalIsReadInEachSpelling(String keys, Duration expected) {
        AtomicReference<GraphiteKeys> read = new AtomicReference<>();
        final class Reader implements Plugin {
            @Override
            public void configure(PluginContext context) {
                read.set(context.config("graphite", GraphiteKeys.class).orElseThrow());
            }
        }

        proxy.plugins(new Metrics(), new Reader())
                .server("graphite: {" + keys + "}")
                .start();

        assertThat(read.get().pause()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            port: 70000      | port must be from 1 to 65535
            poll-interval: 0 | poll-interval must be above 0
            poll-time: -1    | poll-time must be above 0
            timeout: 0s      | timeout must be above 0
            prefix: a b      | prefix must be ASCII with no blanks
            """)
    void aMistakenKeyStopsTheStart(String keys, String reason) {
        assertThatThrownBy(proxy.server("graphite: {" + keys + "}")::start).hasMessageContaining("graphite: " + reason);
    }

    @Test
    void aPrefixWithNoHostPushesNothingAndSaysSo() throws Exception {
        proxy.server("graphite: {prefix: wd, host: '${GRAPHITE_HOST:}'}");

        assertThat(Scrape.of(proxy).types()).doesNotContainKey("wd_graphite_failures_total");
        assertThat(proxy.log()).anyMatch(line -> line.contains("graphite.host is not"));
    }
}
