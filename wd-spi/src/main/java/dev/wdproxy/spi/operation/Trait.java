package dev.wdproxy.spi.operation;

/** A property that an operation either has or lacks. */
public enum Trait {
    /** It is idempotent, so it is safe to retry. */
    RESENDABLE,
    /** It lists objects across all databases, so every metastore contributes to the result. */
    SPANNING,
    /** It creates the objects that it names, so they are not expected to exist. */
    CREATING,
    /** It removes its subject, or a part of it that holds data. A rename counts, since the old name is gone. */
    DROPPING,
    /** Its result can mention any database or table in a form that cannot be filtered, such as the text of a query. */
    OPAQUE,
    /** If the call names no database, the result covers all of them, and does not say which row belongs to which. */
    UNLABELLED,
    /** Hive truncates its table name at the first dot. */
    CUTS_AT_DOT,
    /**
     * It is not a read and names no object, but it changes no catalog, database, table, partition or function. Engines
     * send such calls constantly, so caches and replicas do not treat them as writes.
     */
    BOOKKEEPING,
    /** The client does not wait for a reply. */
    ONEWAY,
    /**
     * It often fails in normal use, and Hive then always ends the transaction in its backing database. Other failed
     * writes may leave that transaction open: {@code drop_partitions_req} does for a missing database before Hive 4,
     * and {@code exchange_partition} does for a missing table.
     */
    ROLLS_BACK
}
