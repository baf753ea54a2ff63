package dev.wdproxy.spi;

import java.time.Duration;
import java.util.Map;

/**
 * One entry of the federation file. The runtime implements it. It is safe to use on any thread, and as a map key. Each
 * reload creates new instances.
 */
public interface Metastore {
    String name();

    boolean isPrimary();

    /** The extra time that the operator configured for a distant metastore. Add it to your timeouts. */
    Duration latency();

    /** The server file's {@code configuration-properties}, overridden by this entry's. They may contain secrets. */
    Map<String, String> properties();
}
