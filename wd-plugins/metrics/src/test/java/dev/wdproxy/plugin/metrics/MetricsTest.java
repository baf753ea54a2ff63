package dev.wdproxy.plugin.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Reservation;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.sample.RawClient;
import dev.wdproxy.testkit.sample.Samples;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetricsTest {
    private static final String PREFIXED = "database-resolution: PREFIXED";

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().server(PREFIXED);

    final FakeMetastore a = proxy.primary("a", FakeMetastore.builder());
    final FakeMetastore b = proxy.federated("b", FakeMetastore.builder().database("sales", db -> db.table("t")));

    private static byte[] getTable(RawClient client, String database, String table) throws TException {
        return client.call("get_table", new Samples(database, table).arguments(Operations.named("get_table")));
    }

    @Test
    void aCallIsCountedByItsOutcomeAndAMissingTableIsNoFailure() throws Exception {
        RawClient client = proxy.rawClient();
        getTable(client, "b_sales", "t");
        getTable(client, "b_sales", "t");
        assertThatThrownBy(() -> getTable(client, "b_sales", "gone")).isInstanceOf(NoSuchObjectException.class);
        assertThatThrownBy(() -> proxy.client().drop_table("b_sales", "t", true))
                .hasMessageContaining("refused");
        b.stop();
        assertThatThrownBy(() -> proxy.client().get_database("b_sales")).hasMessageContaining("unavailable");

        Scrape scrape = Scrape.of(proxy);
        for (String name : List.of("wd_calls_total", "wd_metastore_calls_total")) {
            assertThat(scrape.value(name, "get_table_req", "answered")).isEqualTo(2);
            assertThat(scrape.value(name, "get_table_req", "declared_exception"))
                    .isEqualTo(1);
            assertThat(scrape.value(name, "get_table_req", "failed")).isZero();
            assertThat(scrape.value(name, "drop_table", "refused")).isEqualTo(1);
            assertThat(scrape.value(name, "get_database", "failed")).isEqualTo(1);
            assertThat(scrape.value(name)).isEqualTo(5);
        }
        assertThat(scrape.value("wd_metastore_calls_total", "b")).isEqualTo(5);
    }

    @Test
    void durationsAreInSecondsAndSizesInBytes() throws Exception {
        b.on("get_all_tables").delay(Duration.ofMillis(60));
        byte[] reply = proxy.rawClient()
                .call("get_all_tables", new Samples("b_sales", "t").arguments(Operations.named("get_all_tables")));

        Scrape scrape = Scrape.of(proxy);
        for (String name : List.of("wd_call_duration_seconds", "wd_metastore_call_duration_seconds")) {
            assertThat(scrape.value(name + "_bucket", "0.05")).isZero();
            assertThat(scrape.value(name + "_bucket", "60.0")).isEqualTo(1);
        }
        assertThat(scrape.value("wd_reply_size_bytes_sum", "get_all_tables")).isEqualTo(reply.length);
    }

    @Test
    void aListingIsOneCallWithALegForEachMetastoreAFrozenOneIncluded() throws Exception {
        Iface client = proxy.server(PREFIXED, "fan-out-timeout: 1s", "on-unreachable: omit")
                .client();
        b.on("get_all_databases").freeze();

        client.get_all_databases();

        Scrape scrape = Scrape.of(proxy);
        assertThat(scrape.value("wd_calls_total", "get_all_databases", "answered"))
                .isEqualTo(1);
        assertThat(scrape.value("wd_metastore_calls_total", "a")).isEqualTo(1);
        assertThat(scrape.value("wd_metastore_calls_total", "b", "failed")).isEqualTo(1);
        assertThat(scrape.value("wd_partial_listings_total", "b")).isEqualTo(1);
    }

    @Test
    void noCountIsLostWhenClientsCallAtOnce() throws Exception {
        List<Future<?>> clients = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Iface client = proxy.client();
            clients.add(Threads.start(() -> {
                for (int n = 0; n < 100; n++) {
                    client.get_database("b_sales");
                }
                return null;
            }));
        }
        for (Future<?> client : clients) {
            client.get();
        }

        Scrape scrape = Scrape.of(proxy);
        assertThat(scrape.value("wd_calls_total")).isEqualTo(800);
        assertThat(scrape.value("wd_metastore_call_duration_seconds_count")).isEqualTo(800);
    }

    @Test
    void rejectedCallsAreCountedAndNothingThatAClientSendsBecomesALabel() throws Exception {
        proxy.server(PREFIXED, "clients.max-request-size: 64KB");
        RawClient client = proxy.rawClient();
        for (int i = 0; i < 20; i++) {
            String chosen = "chosen" + i;
            assertThatThrownBy(() -> client.call(chosen, new byte[1])).hasMessageContaining("Invalid method name");
            assertThatThrownBy(() -> proxy.client(chosen).get_database(chosen))
                    .isInstanceOf(NoSuchObjectException.class);
        }
        assertThatThrownBy(() -> client.call("get_database", new byte[] {TType.BYTE, 0, 1, 7, 0}))
                .isInstanceOf(MetaException.class);
        assertThatThrownBy(() -> proxy.client().get_databases("x".repeat(100_000)))
                .isInstanceOf(MetaException.class);

        Scrape scrape = Scrape.of(proxy);
        assertThat(scrape.value("wd_rejected_calls_total", "unknown", "unknown_method"))
                .isEqualTo(20);
        assertThat(scrape.value("wd_rejected_calls_total", "get_database", "malformed"))
                .isEqualTo(1);
        assertThat(scrape.value("wd_rejected_calls_total", "get_databases", "too_large"))
                .isEqualTo(1);
        assertThat(scrape.toString()).doesNotContain("chosen");
    }

    @Test
    void gaugesShowClientsAndPools() throws Exception {
        proxy.server(PREFIXED, "connection-pool.max-connections: 1");
        proxy.client().get_database("default");
        b.on("get_database").freeze();
        Iface first = proxy.client();
        Iface second = proxy.client();
        List<Future<?>> calls = List.of(
                Threads.start(() -> first.get_database("b_sales")),
                Threads.start(() -> second.get_database("b_sales")));

        Threads.await(() -> Scrape.of(proxy).value("wd_pool_waiting_calls", "b") == 1
                && Scrape.of(proxy).value("wd_client_connections") == 3
                && Scrape.of(proxy).value("wd_pool_idle_connections", "a") == 1);

        Scrape scrape = Scrape.of(proxy);
        assertThat(scrape.value("wd_pool_busy_connections", "b")).isEqualTo(1);
        assertThat(scrape.value("wd_pool_idle_connections", "b")).isZero();
        assertThat(scrape.value("wd_pool_max_connections")).isEqualTo(2);
        assertThat(calls).noneMatch(Future::isDone);
    }

    @Test
    void availabilityFollowsThePoll() throws Exception {
        proxy.server(PREFIXED, "status-polling-delay: 20", "status-polling-delay-time-unit: MILLISECONDS");
        Threads.await(() -> available() == 2);

        b.stop();

        Threads.await(() -> available() == 1);
        assertThat(Scrape.of(proxy).value("wd_metastore_available", "b")).isZero();
        assertThat(Scrape.of(proxy).find("wd_metastore_calls_total")).isEmpty();
    }

    private double available() throws Exception {
        return Scrape.of(proxy).find("wd_metastore_available").stream()
                .mapToDouble(Scrape.Series::value)
                .sum();
    }

    @Test
    void countsOutliveAReloadButTheGaugesOfARemovedMetastoreDoNot() throws Exception {
        Iface client = proxy.client();
        client.get_database("default");
        client.get_database("b_sales");
        Threads.await(() -> available() == 2);

        proxy.federation("primary-meta-store: {name: a, remote-meta-store-uris: '${a}'}")
                .reload();
        client.get_database("default");

        Scrape scrape = Scrape.of(proxy);
        assertThat(scrape.value("wd_calls_total")).isEqualTo(3);
        assertThat(scrape.value("wd_metastore_calls_total", "a")).isEqualTo(2);
        assertThat(scrape.value("wd_metastore_calls_total", "b")).isEqualTo(1);
        assertThat(scrape.series())
                .filteredOn(series -> "gauge".equals(scrape.types().get(series.name())))
                .map(series -> series.labels().get("metastore"))
                .contains("a")
                .doesNotContain("b");
    }

    @Test
    void bothPathsServeTheTextFormatWithTheApplicationOnEverySeries() throws Exception {
        for (String path : List.of("/metrics", "/actuator/prometheus")) {
            HttpResponse<String> response = proxy.http(path);
            assertThat(response.statusCode()).isEqualTo(200);
            assertThat(response.headers().firstValue("content-type").orElseThrow())
                    .startsWith("text/plain; version=0.0.4");
            assertThat(response.body()).contains("wd_client_connections{application=\"waggle-dance\",} 0.0");
        }

        proxy.server(PREFIXED, "prometheus.prefix: 'eu \"1\"'").reload();

        assertThat(Scrape.of(proxy).series())
                .map(series -> series.labels().get("application"))
                .containsOnly("eu \\\"1\\\"");
    }

    @Test
    void noPluginsMetricSpoilsTheScrape() throws Exception {
        try (ProxyExtension other = new ProxyExtension().primary("a", a.uri())) {
            other.plugins(new Metrics(), new Careless());

            Scrape.of(other);
            Scrape scrape = Scrape.of(other);

            assertThat(scrape.find("wd_cache_hits_total"))
                    .singleElement()
                    .satisfies(series -> assertThat(series.labels()).containsEntry("the_kind", "a\\nb"));
            assertThat(other.log())
                    .filteredOn(line -> line.contains("is not exported"))
                    .hasSize(7);
        }
    }

    @Test
    void aPluginsTimerIsAHistogramInSecondsAndItsGaugeKeepsItsName() throws Exception {
        try (ProxyExtension other = new ProxyExtension().primary("a", a.uri())) {
            other.plugins(new Metrics(), Plugins.named("jobs", context -> {
                context.timer("job_duration", "Jobs' time", "queue").record(Duration.ofMillis(250), "etl");
                context.timer("job_duration", "Jobs' time", "queue").record(Duration.ofHours(1), "etl");
                context.gauge("jobs_running", "Jobs", "queue").track(() -> 3, "etl");
            }));

            Scrape scrape = Scrape.of(other);

            assertThat(scrape.types())
                    .containsEntry("wd_job_duration_seconds", "histogram")
                    .containsEntry("wd_jobs_running", "gauge");
            assertThat(Stream.of("0.1", "0.25", "300.0", "+Inf"))
                    .map(bound -> scrape.value("wd_job_duration_seconds_bucket", "etl", bound))
                    .containsExactly(0.0, 1.0, 1.0, 2.0);
            assertThat(scrape.value("wd_job_duration_seconds_count", "etl")).isEqualTo(2);
            assertThat(scrape.value("wd_job_duration_seconds_sum", "etl")).isEqualTo(3600.25);
            assertThat(scrape.value("wd_jobs_running", "etl")).isEqualTo(3);
        }
    }

    @Test
    void aCounterWithAFullNameGetsNoPrefix() throws Exception {
        try (ProxyExtension other = new ProxyExtension().plugins(new Metrics(), new Qualified())) {
            other.primary("a", a.uri());

            assertThat(other.http("/metrics").body()).contains("\ncom_example_logins_total{");
        }
    }

    @Test
    void memoryIsReportedAndARefusalAfterAWriteSaysThatItsOutcomeIsUnknown() throws Exception {
        try (ProxyExtension other = new ProxyExtension().plugins(new Metrics(), new Hungry())) {
            other.server("memory: {budget: 10MB}", "unguarded: true");
            FakeMetastore fake = other.primary("a", FakeMetastore.builder());
            Iface client = other.client();

            assertThatThrownBy(() -> client.create_database(new Database("early", "", null, Map.of())))
                    .hasMessageContaining("one call may use")
                    .hasMessageNotContaining("outcome is unknown");
            assertThatThrownBy(() -> client.create_database(new Database("late", "", null, Map.of())))
                    .hasMessageContainingAll("one call may use", "outcome is unknown");
            assertThat(client.get_all_databases()).contains("late").doesNotContain("early");

            fake.on("get_database").freeze();
            Future<?> unused = Threads.start(() -> client.get_database("late"));
            while (Scrape.of(other).value("wd_memory_used_bytes", "calls") < 2_000_000) {
                Thread.sleep(1);
            }
            Scrape scrape = Scrape.of(other);
            assertThat(scrape.value("wd_memory_budget_bytes")).isEqualTo(10 << 20);
            assertThat(scrape.value("wd_memory_used_bytes", "calls")).isBetween(2e6, 3e6);
            assertThat(scrape.value("wd_memory_used_bytes", "plugins")).isEqualTo(1000);
            assertThat(scrape.value("wd_memory_waiting_calls")).isZero();
            assertThat(scrape.value("wd_memory_refusals_total", "calls")).isEqualTo(2);
            assertThat(scrape.value("wd_memory_refusals_total", "plugins")).isEqualTo(1);
            fake.stop();
        }
    }

    /** Wants too much before it creates "early" and after it creates "late", and 2 MB while it reads a database. */
    private static final class Hungry implements Plugin {
        private static final long TOO_MUCH = 100 << 20;

        @Override
        public void configure(PluginContext context) {
            Reservation kept = context.reservation();
            context.onClose(kept);
            assertThat(kept.tryResize(1000)).isTrue();
            assertThat(kept.tryResize(TOO_MUCH)).isFalse();
            context.intercept(Stage.SHAPE, operation -> operation.action() == Action.CREATE_DATABASE, (call, chain) -> {
                call.reserve(call.targets().get(0).database().equals("early") ? TOO_MUCH : 0)
                        .close();
                Reply reply = chain.proceed(call);
                call.reserve(TOO_MUCH).close();
                return reply;
            });
            context.intercept(Stage.SHAPE, operation -> operation.action() == Action.GET_DATABASE, (call, chain) -> {
                Reservation held = call.reserve(2 << 20);
                try (held) {
                    return chain.proceed(call);
                }
            });
        }
    }

    private static final class Qualified implements Plugin {
        @Override
        public void configure(PluginContext context) {
            context.counter("com.example.logins", "Logins").increment();
        }
    }

    private static final class Careless implements Plugin {
        @Override
        public void configure(PluginContext context) {
            context.counter("cache-hits", "Two\nlines", "the kind").increment("a\nb");
            context.counter("cache_hits_total", "The same name once more").increment();
            context.counter("calls", "A name of wd's").increment();
            context.counter("logins", "A label of wd's", "application").increment("x");
            context.timer("call_duration", "A histogram of wd's").record(Duration.ZERO);
            context.timer("waits", "The label of buckets", "le").record(Duration.ZERO, "x");
            context.gauge("reply_size_bytes_sum", "Part of a histogram").track(() -> 1);
            context.gauge("jvm.threads.current", "A name of the JVM's").track(() -> 1);
            context.gauge("broken", "It throws").track(() -> {
                throw new IllegalStateException("closed");
            });
        }
    }

    @Test
    void theDocsListTheSeriesOfARealScrape() throws Exception {
        proxy.server(PREFIXED, "graphite: {host: 127.0.0.1, port: " + a.port() + ", poll-interval: 3600000}");
        b.stop();
        proxy.client().get_all_databases();
        a.on("get_all_databases").times(1).fail(new MetaException("JDO: its database has gone"));
        proxy.client().get_all_databases();
        assertThatThrownBy(() -> proxy.rawClient().call("nothing", new byte[1])).isInstanceOf(TException.class);
        Threads.await(() -> available() == 1);
        String page = Files.readString(Path.of("../../docs/plugins/metrics.md"));

        Scrape scrape = Scrape.of(proxy);

        List<String> rows = new ArrayList<>();
        scrape.types().forEach((name, type) -> {
            if (!name.startsWith("jvm_") && !name.startsWith("process_")) {
                String labels = scrape.find(type.equals("histogram") ? name + "_count" : name).stream()
                        .flatMap(series -> series.labels().keySet().stream())
                        .filter(label -> !label.equals("application"))
                        .distinct()
                        .collect(Collectors.joining(", "));
                rows.add("| `" + name + "` | " + type + " | " + (labels.isEmpty() ? "none" : labels) + " |");
            }
        });
        assertThat(matches("(?m)^\\| `wd_\\w+` \\|[^|]*\\|[^|]*\\|", page)).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(scrape.types().keySet()).containsAll(matches("(?<=`)(jvm|process)_\\w+(?=`)", page));
        assertThat(scrape.types()).doesNotContainKeys("jvm_threads_deadlocked", "jvm_threads_state");
    }

    private static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group())
                .toList();
    }
}
