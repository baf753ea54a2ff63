package dev.wdproxy.runtime.plugin;

import dev.wdproxy.spi.metrics.Counter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** The counters of all plugins. They belong to the process, so a change of configuration resets none. */
public final class Counters {
    private final Map<String, Family> families = new ConcurrentHashMap<>();

    Counter counter(String name, String help, List<String> labels) {
        Family family = families.computeIfAbsent(name, unused -> new Family(help, labels, new ConcurrentHashMap<>()));
        if (!family.labels().equals(labels)) {
            throw new IllegalArgumentException("counter " + name + " already has the labels " + family.labels());
        }
        return family;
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
