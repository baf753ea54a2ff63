package dev.wdproxy.plugin.cache;

import dev.wdproxy.spi.operation.Operation;

/** Which writes can change the answer to a read. */
enum Scope {
    /** Those to the tables that it names, or to their databases. */
    TABLE,
    /** Any, since a key ties its table to others that it does not name. */
    CONSTRAINTS,
    /** Those to anything in the database that it names. */
    TABLES_OF_DATABASE,
    /** Those to any database or function, but not to a table. */
    DATABASES,
    /** Any. */
    ALL_TABLES,
    /**
     * It is never cached: transactions, locks and notifications, which order other calls; rights; whole tables in bulk,
     * which leave out the missing ones; the server's own state; and whatever a later Hive adds.
     */
    UNCACHED;

    static Scope of(Operation operation) {
        return switch (operation.action()) {
            case GET_TABLE,
                    GET_FIELDS,
                    GET_SCHEMA,
                    GET_PARTITION,
                    GET_PARTITIONS,
                    GET_PARTITION_VALUES,
                    GET_NUM_PARTITIONS_BY_FILTER,
                    LIST_PARTITION_NAMES,
                    GET_TABLE_STATISTICS,
                    GET_PARTITION_STATISTICS,
                    GET_AGGR_STATS_FOR -> TABLE;
            case GET_PRIMARY_KEYS,
                    GET_FOREIGN_KEYS,
                    GET_UNIQUE_CONSTRAINTS,
                    GET_NOT_NULL_CONSTRAINTS,
                    GET_DEFAULT_CONSTRAINTS,
                    GET_CHECK_CONSTRAINTS,
                    GET_ALL_TABLE_CONSTRAINTS -> CONSTRAINTS;
            case LIST_TABLES -> TABLES_OF_DATABASE;
            case GET_CATALOG,
                    GET_CATALOGS,
                    GET_DATABASE,
                    LIST_DATABASES,
                    GET_FUNCTION,
                    LIST_FUNCTIONS,
                    GET_ALL_FUNCTIONS -> DATABASES;
            case GET_TABLE_META -> ALL_TABLES;
            default -> UNCACHED;
        };
    }

    /** Whether the kind of its tables decides if it may be cached. */
    boolean looksIntoTables() {
        return this == TABLE || this == CONSTRAINTS;
    }
}
