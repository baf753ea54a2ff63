package dev.wdproxy.spi.operation;

/**
 * What a field means to routers and guards. The role of a list or set applies to its elements, and that of a map to its
 * keys.
 */
public enum Role {
    /** A database name, possibly in the form {@code @catalog#database}. */
    DATABASE(true),
    /** A table name. Its database is the one named in the same struct, or else the call's. */
    TABLE(true),
    /** {@code database.table}. */
    QUALIFIED_TABLE(true),
    /** One or more write-id lists, each starting with {@code database.table}. */
    WRITE_IDS(true),
    /** A table in Thrift's JSON protocol. */
    TABLE_JSON(true),
    /** A partition in Thrift's JSON protocol. */
    PARTITION_JSON(true),
    /** A notification's message: JSON, possibly compressed, that contains whole objects. */
    EVENT_MESSAGE(true),
    /** The catalog of the objects that the same struct names. */
    CATALOG(false),
    /** A Hive pattern for databases, possibly in the form {@code @catalog#pattern}. */
    DATABASE_PATTERN(false),
    /** A Hive pattern for tables. */
    TABLE_PATTERN(false),
    /** A transaction id or snapshot. It is valid only in the metastore that issued it. */
    TRANSACTION(false),
    /** The type of a lock. Any type stronger than a shared read counts as a write. */
    LOCK_TYPE(false),
    /** What a lock's holder will do. An insert, update or delete counts as a write, whatever the lock's type. */
    LOCK_OPERATION(false),
    /** A filter on partitions, as bytes in some {@link ExpressionFormat}. */
    PARTITION_EXPRESSION(false),
    /** A field that, if set, makes the call write to an object that it does not name. */
    UNNAMED_WRITE(false);

    private final boolean namesObjects;

    Role(boolean namesObjects) {
        this.namesObjects = namesObjects;
    }

    /** True if the value contains the name of a database or table. */
    public boolean namesObjects() {
        return namesObjects;
    }
}
