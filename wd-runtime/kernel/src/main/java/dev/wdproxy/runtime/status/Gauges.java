package dev.wdproxy.runtime.status;

import dev.wdproxy.runtime.backend.ContextLoader;
import dev.wdproxy.runtime.memory.OutOfMemory;
import dev.wdproxy.spi.metrics.Gauge;
import dev.wdproxy.spi.metrics.RuntimeStatus.Reading;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.DoubleSupplier;
import org.slf4j.LoggerFactory;

/** The gauges of one generation. Each is read on a worker, so that one that hangs delays an export only once. */
public final class Gauges {
    private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Map<String, Family<List<DoubleSupplier>>> families = new ConcurrentSkipListMap<>();
    private final Map<String, Read> reads = new HashMap<>();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    public Gauge gauge(Metrics metrics, ClassLoader loader, String name, String help, List<String> labels) {
        metrics.declare("gauge", name, labels);
        Family<List<DoubleSupplier>> family =
                families.computeIfAbsent(name, key -> new Family<>(key, help, labels, CopyOnWriteArrayList::new));
        return (source, values) -> family.get(values).add(ContextLoader.wrap(loader, DoubleSupplier.class, source));
    }

    public List<Reading> read(ExecutorService workers) {
        List<Reading> readings = new ArrayList<>();
        for (Read read : startReads(workers)) {
            try {
                readings.add(read.result().get(read.deadline() - System.nanoTime(), TimeUnit.NANOSECONDS));
            } catch (TimeoutException | ExecutionException e) {
                warnOnce(read.name(), e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        return readings;
    }

    /** A read that is still running is shared, so a gauge never holds more than one thread. */
    private synchronized List<Read> startReads(ExecutorService workers) {
        long deadline = System.nanoTime() + TIMEOUT_NANOS;
        return families.values().stream()
                .map(family -> reads.compute(
                        family.name(),
                        (name, last) -> last != null && !last.result().isDone()
                                ? last
                                : new Read(name, workers.submit(() -> readNow(family)), deadline)))
                .toList();
    }

    private Reading readNow(Family<List<DoubleSupplier>> family) {
        Map<List<String>, Double> series = new HashMap<>();
        family.series().forEach((values, sources) -> {
            try {
                series.put(
                        values,
                        sources.stream()
                                .mapToDouble(DoubleSupplier::getAsDouble)
                                .sum());
            } catch (RuntimeException | LinkageError e) {
                OutOfMemory.rethrowFrom(e);
                warnOnce(family.name(), e);
            }
        });
        return new Reading(family.name(), family.help(), family.labels(), Map.copyOf(series));
    }

    private void warnOnce(String name, Throwable failure) {
        if (warned.add(name)) {
            LoggerFactory.getLogger(Gauges.class)
                    .warn("The gauge '{}' is left out while it fails or takes over a second", name, failure);
        }
    }

    /** Lets go of the sources, even if a plugin keeps its gauge. */
    public void clear() {
        families.values().forEach(family -> family.series().clear());
        families.clear();
    }

    private record Read(String name, Future<Reading> result, long deadline) {}
}
