package dev.wdproxy.spi.metrics;

import java.util.function.DoubleSupplier;

/**
 * A value that goes up and down, such as a cache's size. The runtime implements it; it is safe on any thread. Label
 * values are limited as a {@link Counter}'s are.
 */
public interface Gauge {
    /**
     * Adds a source to the series with these label values, until the chain closes. The sources of one series are summed.
     *
     * @param source called on one of wd's threads whenever metrics are exported. If it throws, its series is left out of
     *     that export. If it takes more than a second, the whole gauge is left out until it returns
     */
    void track(DoubleSupplier source, String... labelValues);
}
