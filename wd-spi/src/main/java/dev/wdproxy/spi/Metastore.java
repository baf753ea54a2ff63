package dev.wdproxy.spi;

import java.time.Duration;
import java.util.Map;

/**
 * One entry of the federation file. The runtime implements it; it is safe on any thread, and fit to be a map's key. A
 * change of configuration makes new ones.
 */
public interface Metastore {
    String name();

    boolean isPrimary();

    /** What the operator says to add to timeouts, for a metastore that is far away. */
    Duration latency();

    /** The server's {@code configuration-properties}, overlaid with this entry's. They may hold secrets. */
    Map<String, String> properties();
}
