package dev.wdproxy.spi.metrics;

import java.time.Duration;

/**
 * A histogram of how long something takes. The runtime implements it; it is safe on any thread, and recording takes no
 * lock. Label values are limited as a {@link Counter}'s are.
 */
public interface Timer {
    /** Records one duration in the series with these label values. A negative one counts as zero. */
    void record(Duration elapsed, String... labelValues);

    /** Records the time since an earlier {@link System#nanoTime}. */
    default void recordSince(long startNanos, String... labelValues) {
        record(Duration.ofNanos(System.nanoTime() - startNanos), labelValues);
    }
}
