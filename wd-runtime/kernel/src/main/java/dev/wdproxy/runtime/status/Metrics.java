package dev.wdproxy.runtime.status;

import static com.google.common.base.Preconditions.checkArgument;

import dev.wdproxy.spi.metrics.Counter;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.metrics.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The counters and timers of all plugins. They belong to the process, so a reload resets none. */
public final class Metrics {
    /** The upper bounds of a timer's buckets, in nanoseconds. */
    private static final long[] BOUNDS = DoubleStream.of(
                    0.00025, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
            .mapToLong(seconds -> Math.round(seconds * 1e9))
            .toArray();

    private final Map<String, String> declarations = new ConcurrentHashMap<>();
    private final Map<String, Family<LongAdder>> counters = new ConcurrentSkipListMap<>();
    private final Map<String, Family<Histogram>> timers = new ConcurrentSkipListMap<>();

    /** Throws unless the name is new, or already has this type and these labels. */
    void declare(String type, String name, List<String> labels) {
        String wanted = "a " + type + " with the labels " + labels;
        String first = declarations.computeIfAbsent(name, unused -> wanted);
        checkArgument(first.equals(wanted), "metric %s is already %s, so it cannot be %s", name, first, wanted);
    }

    public Counter counter(String name, String help, List<String> labels) {
        declare("counter", name, labels);
        Family<LongAdder> family =
                counters.computeIfAbsent(name, key -> new Family<>(key, help, labels, LongAdder::new));
        return (amount, values) -> {
            checkArgument(amount >= 0, "counter %s cannot go down", name);
            family.get(values).add(amount);
        };
    }

    public Timer timer(String name, String help, List<String> labels) {
        declare("timer", name, labels);
        Family<Histogram> family = timers.computeIfAbsent(name, key -> new Family<>(key, help, labels, Histogram::new));
        return (elapsed, values) -> family.get(values).add(Math.max(0, TimeUnit.NANOSECONDS.convert(elapsed)));
    }

    public List<RuntimeStatus.Count> counters() {
        return counters.values().stream()
                .map(one -> new RuntimeStatus.Count(one.name(), one.help(), one.labels(), one.read(LongAdder::sum)))
                .toList();
    }

    public List<RuntimeStatus.Timing> timers() {
        return timers.values().stream()
                .map(one -> new RuntimeStatus.Timing(one.name(), one.help(), one.labels(), one.read(Histogram::read)))
                .toList();
    }

    private static final class Histogram {
        /** The last one has no upper bound. */
        private final LongAdder[] buckets =
                Stream.generate(LongAdder::new).limit(BOUNDS.length + 1L).toArray(LongAdder[]::new);

        private final DoubleAdder seconds = new DoubleAdder();

        void add(long nanos) {
            int found = Arrays.binarySearch(BOUNDS, nanos);
            buckets[found < 0 ? -found - 1 : found].increment();
            seconds.add(nanos / 1e9);
        }

        RuntimeStatus.Histogram read() {
            TreeMap<Duration, Long> atMost = new TreeMap<>();
            long count = 0;
            for (int i = 0; i < BOUNDS.length; i++) {
                count += buckets[i].sum();
                atMost.put(Duration.ofNanos(BOUNDS[i]), count);
            }
            return new RuntimeStatus.Histogram(count + buckets[BOUNDS.length].sum(), seconds.sum(), atMost);
        }
    }
}
