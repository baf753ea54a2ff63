package dev.wdproxy.spi.metrics;

/**
 * A count that only grows. The runtime implements it; it is safe on any thread.
 *
 * <p>Each list of label values is a series that lasts as long as the process. Once a metric has 10,000, new lists are
 * counted in one series whose values are all {@code other}.
 */
public interface Counter {
    /** Adds one to the series with these label values. Never take a value from what a client sent. */
    default void increment(String... labelValues) {
        add(1, labelValues);
    }

    void add(long amount, String... labelValues);
}
