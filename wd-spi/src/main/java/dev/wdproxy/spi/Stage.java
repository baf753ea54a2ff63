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
    /**
     * For the router, which picks metastores, renames databases, fans a call out and merges the replies. Another
     * plugin's interceptor of this stage runs in {@link #ROUTED} if that plugin comes after the router, by name or by
     * {@link Plugin#runsAfter}. To be sure of the names that you see, use {@link #ADMIT} or {@link #ROUTED} instead.
     */
    ROUTE,
    /** For changing a call once its {@link Call#metastore metastore} is known, before the guards judge it. */
    ROUTED,
    /** For refusing calls, or hiding objects, by database or table. */
    GUARD,
    /** For changing or answering the calls that the guards have allowed, as a cache does. */
    SHAPE,
    /** For choosing how to reach the metastore, such as through a replica. */
    CONNECT
}
