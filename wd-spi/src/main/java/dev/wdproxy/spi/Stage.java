package dev.wdproxy.spi;

/**
 * Where in the chain an interceptor stands. Up to the router, a call passes once and bears the client's names. From
 * the router on, it passes once for each metastore that it reaches, and bears that metastore's own names.
 */
public enum Stage {
    /** Sees every call and its outcome, refusals included. */
    OBSERVE,
    /** Refuses by who is calling. Never refuse by an object's name here: an alias would get past. */
    ADMIT,
    /** Picks metastores, renames, fans out and merges. */
    ROUTE,
    /** Refuses or hides by what is touched. */
    GUARD,
    /** Changes or answers what is allowed. */
    SHAPE,
    /** Reaches the metastore. */
    CONNECT
}
