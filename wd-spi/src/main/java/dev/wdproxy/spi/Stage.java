package dev.wdproxy.spi;

/**
 * The position of an interceptor in the chain. Stages run in the order of these constants.
 *
 * <p>Before the router, an interceptor sees each call once, with the database names that the client used. After the
 * router, it sees the call once for each metastore that it goes to, with that metastore's own names.
 */
public enum Stage {
    /** For logging and metrics. It sees every call and its outcome, including refusals. */
    OBSERVE,
    /** For refusing calls by caller. Do not refuse by database or table name here: an alias would bypass the check. */
    ADMIT,
    /** For picking metastores, renaming databases, fanning a call out and merging the replies. */
    ROUTE,
    /** For refusing calls, or hiding objects, by database or table. */
    GUARD,
    /** For changing or answering the calls that the guards have allowed, as a cache does. */
    SHAPE,
    /** For choosing how to reach the metastore, such as through a replica. */
    CONNECT
}
