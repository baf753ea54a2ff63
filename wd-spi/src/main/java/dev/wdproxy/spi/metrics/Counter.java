package dev.wdproxy.spi.metrics;

/** A count that only grows. The runtime implements it; it is safe on any thread. */
public interface Counter {
    /** Adds one to the series with these label values. Never take a value from what a client sent. */
    default void increment(String... labelValues) {
        add(1, labelValues);
    }

    void add(long amount, String... labelValues);
}
