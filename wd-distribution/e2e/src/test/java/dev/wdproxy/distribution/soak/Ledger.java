package dev.wdproxy.distribution.soak;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Counts what happened in a soak, and what should not have. */
final class Ledger {
    private static final int MAX_VIOLATIONS = 50;

    private final Map<String, Long> counts = new TreeMap<>();
    private final Set<String> violations = new LinkedHashSet<>();

    synchronized void count(String event) {
        counts.merge(event, 1L, Long::sum);
    }

    synchronized void violation(String what) {
        if (violations.size() < MAX_VIOLATIONS) {
            violations.add(what);
        }
    }

    void expect(String what, Object found, Object expected) {
        if (!expected.equals(found)) {
            violation(what + ": expected " + expected + ", found " + found);
        }
    }

    synchronized Map<String, Long> counts() {
        return new TreeMap<>(counts);
    }

    synchronized List<String> violations() {
        return List.copyOf(violations);
    }
}
