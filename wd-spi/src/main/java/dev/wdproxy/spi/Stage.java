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
     * For picking metastores, renaming databases, fanning a call out and merging the replies. The router is the last
     * plugin of this stage, so the others see the client's names. If a plugin declares that it {@link Plugin#runsAfter
     * runs after} the router, directly or through other plugins, its interceptors of this stage run in {@link #ROUTED}.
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
