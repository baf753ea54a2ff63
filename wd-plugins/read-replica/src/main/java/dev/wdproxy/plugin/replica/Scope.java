package dev.wdproxy.plugin.replica;

import dev.wdproxy.spi.operation.Operation;

/** What the answer to a read depends on, which says which writes a replica must have caught up with. */
enum Scope {
    /** The tables that it names. */
    TABLE,
    /** The tables that it names, and others that a foreign key ties them to. */
    RELATED_TABLES,
    /** The database that it names, and what is in that. */
    DATABASE,
    /** Anything in the metastore. */
    METASTORE,
    /**
     * Never for a replica: transactions, locks and notifications, which order other calls; rights, which must end when
     * they are revoked; whole tables in bulk; the server's own state; and whatever a later Hive adds.
     */
    WRITER_ONLY;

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
                    GET_AGGR_STATS_FOR,
                    GET_PRIMARY_KEYS,
                    GET_UNIQUE_CONSTRAINTS,
                    GET_NOT_NULL_CONSTRAINTS,
                    GET_DEFAULT_CONSTRAINTS,
                    GET_CHECK_CONSTRAINTS -> TABLE;
            case GET_FOREIGN_KEYS, GET_ALL_TABLE_CONSTRAINTS -> RELATED_TABLES;
            case GET_DATABASE, LIST_TABLES, GET_FUNCTION, LIST_FUNCTIONS -> DATABASE;
            case LIST_DATABASES, GET_TABLE_META, GET_ALL_FUNCTIONS, GET_CATALOG, GET_CATALOGS -> METASTORE;
            default -> WRITER_ONLY;
        };
    }

    boolean concernsTables() {
        return this == TABLE || this == RELATED_TABLES;
    }
}
