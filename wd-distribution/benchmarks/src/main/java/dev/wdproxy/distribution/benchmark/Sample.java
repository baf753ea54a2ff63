package dev.wdproxy.distribution.benchmark;

import java.util.LinkedHashMap;
import java.util.Map;

/** What one target's turn in one round measured. */
final class Sample {
    private final Map<Figure, Double> values = new LinkedHashMap<>();

    Sample with(Figure figure, double value) {
        values.put(figure, value);
        return this;
    }

    Map<Figure, Double> values() {
        return values;
    }
}
