package dev.wdproxy.distribution.benchmark;

import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import java.util.Collections;
import java.util.List;

/** One number for all rounds, and the interval in which a goal has to hold. */
record Estimate(double value, double low, double high) {
    /** Student's t for a two-sided 95% interval, from one degree of freedom up. */
    private static final double[] T = {12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23};

    static Estimate median(List<Double> values) {
        return exactly(Quantiles.median().compute(values));
    }

    static Estimate highest(List<Double> values) {
        return exactly(Collections.max(values));
    }

    /** The mean of independent rounds, with its 95% confidence interval. One round says nothing about that. */
    static Estimate mean(List<Double> values) {
        Stats stats = Stats.of(values);
        int freedom = values.size() - 1;
        if (freedom == 0) {
            return new Estimate(stats.mean(), Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
        }
        double t = freedom <= T.length ? T[freedom - 1] : 1.96 + 2.7 / freedom;
        double margin = t * stats.sampleStandardDeviation() / Math.sqrt(values.size());
        return new Estimate(stats.mean(), stats.mean() - margin, stats.mean() + margin);
    }

    private static Estimate exactly(double value) {
        return new Estimate(value, value, value);
    }
}
