package dev.wdproxy.spi.connect;

import dev.wdproxy.spi.Metastore;

/**
 * A set of servers of one metastore, with its own connection pool. A call goes to the metastore's
 * {@code remote-meta-store-uris}, unless {@link dev.wdproxy.spi.Call#via} sends it to another endpoint. The runtime
 * implements it, and it is safe to use on any thread.
 */
public interface Endpoint {
    /** The name of the endpoint at {@code remote-meta-store-uris}. */
    String MAIN = "main";

    /** The name of the endpoint for read replicas, whose data may be stale. */
    String READ_ONLY = "read-only";

    Metastore metastore();

    String name();
}
