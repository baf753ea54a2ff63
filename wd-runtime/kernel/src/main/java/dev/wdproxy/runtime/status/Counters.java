package dev.wdproxy.runtime.status;

import com.google.common.collect.Maps;
import dev.wdproxy.spi.metrics.Counter;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** The counters of all plugins. They belong to the process, so a change of configuration resets none. */
public final class Counters {
    private final Map<String, Family> families = new ConcurrentHashMap<>();

    public Counter counter(String name, String help, List<String> labels) {
        Family family = families.computeIfAbsent(name, unused -> new Family(help, labels, new ConcurrentHashMap<>()));
        if (!family.labels().equals(labels)) {
            throw new IllegalArgumentException("counter " + name + " already has the labels " + family.labels());
        }
        return family;
    }

    public List<RuntimeStatus.Count> snapshot() {
        List<RuntimeStatus.Count> counts = new ArrayList<>();
        new TreeMap<>(families)
                .forEach((name, family) -> counts.add(new RuntimeStatus.Count(
                        name,
                        family.help(),
                        family.labels(),
                        Map.copyOf(Maps.transformValues(family.series(), LongAdder::sum)))));
        return counts;
    }

    private record Family(String help, List<String> labels, Map<List<String>, LongAdder> series) implements Counter {
        @Override
        public void add(long amount, String... labelValues) {
            if (labelValues.length != labels.size() || amount < 0) {
                throw new IllegalArgumentException("expected an amount of 0 or more, and values for " + labels);
            }
            series.computeIfAbsent(List.of(labelValues), unused -> new LongAdder())
                    .add(amount);
        }
    }
}
