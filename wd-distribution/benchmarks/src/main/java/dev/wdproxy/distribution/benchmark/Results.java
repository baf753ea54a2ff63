package dev.wdproxy.distribution.benchmark;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A workload's figures: for each target, one value for each round that counts. */
final class Results {
    private final Map<String, ListMultimap<Figure, Double>> byTarget = new LinkedHashMap<>();
    private final Set<Figure> figures = new LinkedHashSet<>();

    void add(String target, Sample sample) {
        figures.addAll(sample.values().keySet());
        sample.values().forEach(byTarget.computeIfAbsent(target, name -> ArrayListMultimap.create())::put);
    }

    List<String> targets() {
        return List.copyOf(byTarget.keySet());
    }

    List<Figure> figures() {
        return List.copyOf(figures);
    }

    /** Empty if the target did not run, or has no such figure. */
    List<Double> values(String target, Figure figure) {
        return byTarget.getOrDefault(target, ImmutableListMultimap.of()).get(figure);
    }

    List<Double> ratios(String target, String base, Figure figure) {
        return divide(values(target, figure), values(base, figure));
    }

    /** The ratio of one of wd's figures to another. */
    List<Double> growth(Figure from, Figure to) {
        return divide(values(PackagedWd.NAME, to), values(PackagedWd.NAME, from));
    }

    /** Round by round, so that each ratio compares turns that were close in time. Empty if either list is. */
    static List<Double> divide(List<Double> values, List<Double> bases) {
        return IntStream.range(0, Math.min(values.size(), bases.size()))
                .mapToObj(round -> values.get(round) / bases.get(round))
                .toList();
    }
}
