package dev.wdproxy.runtime.config;

import dev.wdproxy.runtime.config.yaml.Location;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;

/** Collects mistakes, so that one report has them all. */
public final class Problems {
    private final Set<Problem> problems = new LinkedHashSet<>();
    private int count;

    /** A mistake that belongs to no line. */
    public void add(String text) {
        problems.add(new Problem(new Location("", 0), text));
    }

    void add(Location at, String text) {
        count++;
        problems.add(new Problem(at, at + ": " + text));
    }

    /** How many times a mistake was reported, repeats included. */
    int count() {
        return count;
    }

    public void throwIfAny() {
        if (!problems.isEmpty()) {
            throw new ConfigurationException(problems.stream()
                    .sorted(Comparator.comparing((Problem problem) -> problem.at.source())
                            .thenComparingInt(problem -> problem.at.line()))
                    .map(Problem::text)
                    .toList());
        }
    }

    private record Problem(Location at, String text) {}
}
