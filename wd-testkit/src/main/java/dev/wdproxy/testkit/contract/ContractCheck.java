package dev.wdproxy.testkit.contract;

/** The checks of {@link PluginContract}, by which {@link PluginContract#waivers} names them. */
public enum ContractCheck {
    /**
     * The plugin acts on some call, or changes none if it says that it only observes. A plugin that has no interceptor
     * passes if it has a service, an HTTP handler, an authenticator or a command, or publishes an object.
     */
    ACTIVITY,
    /** All variants of an action are refused alike, and changed alike. */
    VARIANTS,
    /** An alias, letter case, padding or a catalog marker in a name makes no difference. */
    SPELLINGS,
    /** Concurrent calls have the same results as single ones. */
    CONCURRENCY,
    /** A reload makes no difference to new calls, or to calls in flight. */
    RELOAD,
    /** None of the plugin's threads is left after wd stops. */
    THREADS,
    /** No connection to a metastore, port, open file or MBean is left after wd stops, and closing throws nothing. */
    CLOSE,
    /** {@code wd check} leaves no thread or other resource of the plugin behind, and creates no file. */
    DRY_RUN,
    /** No call makes the plugin throw by accident, even with missing arguments or a null result. */
    BREAKDOWN,
    /** Fields that Hive 4.1's classes do not know are kept, in calls and in replies. */
    UNKNOWN_FIELDS,
    /** The plugin uses no class of Hive's jar that wd does not share with plugins. */
    LINKAGE
}
