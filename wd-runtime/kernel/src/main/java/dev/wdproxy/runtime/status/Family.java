package dev.wdproxy.runtime.status;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** The series of one metric, by their label values. Past a limit, all new values share one series. */
record Family<T>(String name, String help, List<String> labels, Supplier<T> factory, Map<List<String>, T> series) {
    static final int MAX_SERIES = 10_000;

    Family(String name, String help, List<String> labels, Supplier<T> factory) {
        this(name, help, labels, factory, new ConcurrentHashMap<>());
    }

    T get(String... values) {
        checkArgument(values.length == labels.size(), "metric %s needs values for the labels %s", name, labels);
        T known = series.get(Arrays.asList(values));
        if (known != null) {
            return known;
        }
        if (series.size() < MAX_SERIES) {
            return series.computeIfAbsent(List.of(values), unused -> factory.get());
        }
        return series.computeIfAbsent(Collections.nCopies(values.length, "other"), unused -> {
            LoggerFactory.getLogger(Family.class)
                    .warn("The metric '{}' has {} series, so new label values count as 'other'", name, MAX_SERIES);
            return factory.get();
        });
    }

    <V> Map<List<String>, V> read(Function<T, V> value) {
        return Map.copyOf(Maps.transformValues(series, value::apply));
    }
}
