package dev.wdproxy.distribution.benchmark;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Lets targets take turns, round by round, so that a change in the machine's speed reaches them all alike. */
record Schedule(int warmupRounds, int rounds, Duration turn) {
    interface Turn<T> {
        Sample take(T target) throws Exception;
    }

    /** For a workload whose rounds are long. */
    Schedule atMost(int mostWarmupRounds, int mostRounds) {
        return new Schedule(Math.min(warmupRounds, mostWarmupRounds), Math.min(rounds, mostRounds), turn);
    }

    Results run(List<Endpoint> endpoints, Turn<Endpoint> measure) throws Exception {
        return run(endpoints, Endpoint::name, measure);
    }

    <T> Results run(List<T> targets, Function<T, String> name, Turn<T> measure) throws Exception {
        Results results = new Results();
        for (int round = -warmupRounds; round < rounds; round++) {
            System.err.print(round < 0 ? "-" : "#");
            List<T> order = new ArrayList<>(targets);
            // Round 0 is in the given order, which thereby becomes the order of the report's columns.
            Collections.rotate(order, round);
            for (T target : order) {
                // No target pays for collecting the replies of the one before it.
                System.gc();
                Sample sample = measure.take(target);
                if (round >= 0) {
                    results.add(name.apply(target), sample);
                }
            }
        }
        return results;
    }
}
