package dev.wdproxy.runtime.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.metrics.Counter;
import dev.wdproxy.spi.metrics.Gauge;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.metrics.Timer;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetricsTest {
    @RegisterExtension
    final KernelExtension wd = new KernelExtension();

    final FakeMetastore primary = wd.primary("a", FakeMetastore.builder());

    /** One for each time that the plugin was configured. */
    private final List<RuntimeStatus> statuses = new ArrayList<>();

    private void start(Consumer<PluginContext> configure) {
        wd.plugins(Plugins.named("p", configure.andThen(context -> statuses.add(context.status()))))
                .start();
    }

    private Map<String, Map<List<String>, Double>> gauges(int chain) {
        return statuses.get(chain).gauges().stream()
                .collect(Collectors.toMap(RuntimeStatus.Reading::name, RuntimeStatus.Reading::series));
    }

    @Test
    void aTimerKeepsItsHistogramAcrossReloads() {
        start(context -> {
            Timer timer = context.timer("waits", "", "kind");
            for (long nanos : new long[] {-5, 1_000_000, 1_000_001, 400_000_000_000L}) {
                timer.record(Duration.ofNanos(nanos), "x");
            }
        });

        wd.reload();

        RuntimeStatus.Histogram histogram =
                statuses.get(1).timers().get(0).series().get(List.of("x"));
        assertThat(histogram.count()).isEqualTo(8);
        assertThat(histogram.totalSeconds()).isBetween(800.004, 800.0041);
        assertThat(histogram.atMost())
                .containsEntry(Duration.ofNanos(250_000), 2L)
                .containsEntry(Duration.ofMillis(1), 4L)
                .containsEntry(Duration.ofMinutes(5), 6L);
    }

    @Test
    void labelValuesPastTheLimitShareOneSeriesAndNothingIsLost() {
        start(context -> {
            Counter counter = context.counter("counter", "", "name");
            Timer timer = context.timer("timer", "", "name");
            Gauge gauge = context.gauge("gauge", "", "name");
            for (int i = 0; i < Family.MAX_SERIES + 3; i++) {
                counter.increment("v" + i);
                timer.record(Duration.ZERO, "v" + i);
                gauge.track(() -> 1, "v" + i);
            }
            counter.increment("v0");
        });

        assertThat(statuses.get(0).counters().get(0).series())
                .hasSize(Family.MAX_SERIES + 1)
                .containsEntry(List.of("v0"), 2L)
                .containsEntry(List.of("other"), 3L);
        assertThat(statuses.get(0)
                        .timers()
                        .get(0)
                        .series()
                        .get(List.of("other"))
                        .count())
                .isEqualTo(3);
        assertThat(gauges(0).get("gauge")).containsEntry(List.of("other"), 3.0);
        assertThat(wd.log())
                .filteredOn(line -> line.contains("count as 'other'"))
                .hasSize(3);
    }

    @Test
    void aClosedOrRefusedChainsGaugeIsGoneAndHoldsNothing() throws Exception {
        List<Gauge> kept = new ArrayList<>();
        List<WeakReference<Object>> sources = new ArrayList<>();
        start(context -> {
            AtomicInteger source = new AtomicInteger(sources.size());
            sources.add(new WeakReference<>(source));
            kept.add(context.gauge("size", ""));
            kept.get(kept.size() - 1).track(source::get);
        });

        wd.reload();
        assertThatThrownBy(wd.server("no-such-key: 1")::reload).hasMessageContaining("no-such-key");

        assertThat(gauges(0)).isEmpty();
        assertThat(gauges(1)).isEqualTo(Map.of("size", Map.of(List.of(), 1.0)));
        assertThat(gauges(2)).isEmpty();
        Threads.await(() -> {
            System.gc();
            return sources.get(0).get() == null && sources.get(2).get() == null;
        });
        assertThat(kept).hasSize(3);
    }

    @Test
    void aGaugeThatThrowsOrHangsIsLeftOutAndTakesOneThread() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        AtomicInteger reads = new AtomicInteger();
        start(context -> {
            context.gauge("hangs", "").track(() -> {
                reads.incrementAndGet();
                Uninterruptibles.awaitUninterruptibly(release);
                return 1;
            });
            context.gauge("mixed", "", "kind").track(() -> 2, "good");
            context.gauge("mixed", "", "kind").track(() -> Integer.parseInt("bad"), "bad");
        });

        for (int i = 0; i < 3; i++) {
            assertThat(gauges(0)).isEqualTo(Map.of("mixed", Map.of(List.of("good"), 2.0)));
        }
        assertThat(reads).hasValue(1);
        assertThat(wd.log()).filteredOn(line -> line.contains("is left out")).hasSize(2);

        release.countDown();
        Threads.await(() -> gauges(0).containsKey("hangs"));
    }

    @Test
    void oneNameWithTwoTypesOrOtherLabelsStopsTheStart() {
        List<Consumer<PluginContext>> clashes = List.of(
                context -> context.counter("size", "", "metastore"),
                context -> context.timer("size", "", "metastore"),
                context -> context.gauge("size", "", "user"));
        for (Consumer<PluginContext> clash : clashes) {
            wd.plugins(
                    Plugins.named("a", context -> context.gauge("size", "", "metastore")), Plugins.named("b", clash));

            assertThatThrownBy(wd::start)
                    .hasMessageContainingAll("plugin 'b'", "size is already a gauge with the labels [metastore]");
        }
    }
}
