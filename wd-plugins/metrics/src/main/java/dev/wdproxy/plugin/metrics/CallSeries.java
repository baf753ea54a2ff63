package dev.wdproxy.plugin.metrics;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Outcome;
import dev.wdproxy.spi.operation.Operation;
import io.prometheus.client.Collector;
import io.prometheus.client.Counter;
import io.prometheus.client.Histogram;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** What has been counted of calls since the process started. Every label value is wd's or the operator's. */
final class CallSeries {
    /** From an answer out of a cache to a read of very many partitions. */
    private static final double[] SECONDS = {
        0.00025, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300
    };

    private final Counter calls = counter("wd_calls_total", "Clients' calls", "operation", "outcome");
    private final Histogram durations = histogram(
                    "wd_call_duration_seconds", "How long clients' calls took", "operation")
            .buckets(SECONDS)
            .create();
    private final Histogram replySizes = histogram("wd_reply_size_bytes", "Sizes of replies", "operation")
            .exponentialBuckets(256, 8, 8)
            .create();
    private final Counter legs =
            counter("wd_metastore_calls_total", "Calls routed to a metastore", "metastore", "operation", "outcome");
    private final Histogram legDurations = histogram(
                    "wd_metastore_call_duration_seconds",
                    "How long calls routed to a metastore took",
                    "metastore",
                    "operation")
            .buckets(SECONDS)
            .create();

    private static Counter counter(String name, String help, String... labels) {
        return Counter.build(name, help).labelNames(labels).withoutExemplars().create();
    }

    private static Histogram.Builder histogram(String name, String help, String... labels) {
        return Histogram.build(name, help).labelNames(labels).withoutExemplars();
    }

    List<Collector> collectors() {
        return List.of(calls, durations, replySizes, legs, legDurations);
    }

    Tally calls(Operation operation) {
        return new Tally(outcome -> calls.labels(operation.name(), outcome), durations.labels(operation.name()));
    }

    Histogram.Child replySizes(Operation operation) {
        return replySizes.labels(operation.name());
    }

    Tally legs(Metastore metastore, Operation operation) {
        return new Tally(
                outcome -> legs.labels(metastore.name(), operation.name(), outcome),
                legDurations.labels(metastore.name(), operation.name()));
    }

    /** The series of one kind of call, already looked up. Each outcome starts at 0, so that its first shows in a rate. */
    static final class Tally {
        private final Map<Outcome, Counter.Child> outcomes = new EnumMap<>(Outcome.class);
        private final Histogram.Child durations;

        private Tally(Function<String, Counter.Child> byOutcome, Histogram.Child durations) {
            for (Outcome outcome : Outcome.values()) {
                outcomes.put(outcome, byOutcome.apply(Metrics.label(outcome)));
            }
            this.durations = durations;
        }

        void add(Outcome outcome, long nanos) {
            Objects.requireNonNull(outcomes.get(outcome)).inc();
            durations.observe(nanos / Collector.NANOSECONDS_PER_SECOND);
        }
    }
}
