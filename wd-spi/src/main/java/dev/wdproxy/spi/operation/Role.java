package dev.wdproxy.spi.operation;

/** What a field means to routing and guards. On a list or set it holds for the elements, on a map for the keys. */
public enum Role {
    /** A database, perhaps written {@code @catalog#database}. */
    DATABASE(true),
    /** A table of the database that the same struct, or else the call, names. */
    TABLE(true),
    /** {@code database.table}. */
    QUALIFIED_TABLE(true),
    /** One or more write-id lists, each headed by {@code database.table}. */
    WRITE_IDS(true),
    /** A table in Thrift's JSON protocol. */
    TABLE_JSON(true),
    /** A partition in Thrift's JSON protocol. */
    PARTITION_JSON(true),
    /** A notification's message: JSON, perhaps compressed, with whole objects inside. */
    EVENT_MESSAGE(true),
    /** The catalog of the objects that the same struct names. */
    CATALOG(false),
    /** A Hive pattern over databases, perhaps written {@code @catalog#pattern}. */
    DATABASE_PATTERN(false),
    /** A Hive pattern over tables. */
    TABLE_PATTERN(false),
    /** A transaction's id or snapshot, which means something only to the metastore that issued it. */
    TRANSACTION(false),
    /** The strength of a lock; anything above a shared read is for writing. */
    LOCK_TYPE(false),
    /** What a lock's holder will do; an insert, update or delete is a write under any lock. */
    LOCK_OPERATION(false),
    /** A filter on partitions, as bytes in some {@link ExpressionFormat}. */
    PARTITION_EXPRESSION(false),
    /** If set, the call writes something that it does not name. */
    UNNAMED_WRITE(false);

    private final boolean namesObjects;

    Role(boolean namesObjects) {
        this.namesObjects = namesObjects;
    }

    /** Whether the value holds the name of a database or table. */
    public boolean namesObjects() {
        return namesObjects;
    }
}
