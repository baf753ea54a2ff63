package dev.wdproxy.spi.operation;

/** Which writes can change an operation's result. A cache or a replica uses this to tell when a result is stale. */
public enum Scope {
    /** Writes to the tables that the call names, or to their databases. */
    TABLE,
    /** Any write, because a key links the tables that the call names to other tables. */
    RELATED_TABLES,
    /** Writes to anything in the database that the call names, and writes to any database or function. */
    DATABASE,
    /** Any write. */
    METASTORE,
    /**
     * The result must always come from the metastore itself. This applies to:
     *
     * <ul>
     *   <li>every operation that is not a read;
     *   <li>transactions, locks and notifications, which order other calls;
     *   <li>rights, since a revocation must apply at once;
     *   <li>bulk reads of whole tables, which omit missing tables;
     *   <li>the server's own state.
     * </ul>
     */
    LIVE;

    /**
     * True if the operation reads tables or their parts. Its result may be cached or read from a replica only if those
     * tables are {@linkplain dev.wdproxy.spi.Tables#isPlain plain}.
     */
    public boolean looksIntoTables() {
        return this == TABLE || this == RELATED_TABLES;
    }
}
