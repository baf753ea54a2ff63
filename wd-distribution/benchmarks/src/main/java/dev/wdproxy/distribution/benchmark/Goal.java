package dev.wdproxy.distribution.benchmark;

import java.util.List;
import java.util.function.DoublePredicate;
import java.util.function.Function;

/** What wd is meant to reach in a workload. */
record Goal(
        String text,
        String format,
        Function<Results, List<Double>> rounds,
        Function<List<Double>, Estimate> estimate,
        DoublePredicate holds) {

    /** A goal for the median of one of wd's figures. */
    static Goal of(String text, Figure figure, DoublePredicate holds) {
        return new Goal(
                text, figure.format(), results -> results.values(PackagedWd.NAME, figure), Estimate::median, holds);
    }

    /** A goal for the median ratio of wd's figure to another target's. */
    static Goal against(String base, String text, Figure figure, DoublePredicate holds) {
        return new Goal(
                text, "%.3f", results -> results.ratios(PackagedWd.NAME, base, figure), Estimate::median, holds);
    }

    /** A goal for wd's time at two sizes, of which the large one has {@code factor} times as many items. */
    static Goal linear(String item, String smallSize, Figure small, Figure large, double factor) {
        return new Goal(
                "Linear: " + item + " takes at most 1.5 times as long as " + smallSize,
                "%.2f",
                results -> results.growth(small, large).stream()
                        .map(ratio -> ratio / factor)
                        .toList(),
                Estimate::median,
                ratio -> ratio <= 1.5);
    }

    /** For a limit that the highest value must keep too. */
    Goal inEveryRound() {
        return new Goal(text + ", in every round", format, rounds, Estimate::highest, holds);
    }

    String verdict(Estimate measured) {
        if (holds.test(measured.low()) != holds.test(measured.high())) {
            return "unresolved: needs more rounds";
        }
        return holds.test(measured.value()) ? "met" : "**missed**";
    }
}
