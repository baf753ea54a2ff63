package dev.wdproxy.spi.connect;

import static dev.wdproxy.spi.operation.HiveVersion.V2_3;
import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;

import dev.wdproxy.spi.operation.HiveVersion;

/**
 * A behaviour of a server that its list of methods does not reveal. A server silently ignores fields that it does not
 * know, so a plugin cannot detect these by trying a call. Later releases of wd may add constants.
 */
public enum Feature {
    /** The server creates and deletes the folders of tables and partitions. A {@link Provider} is assumed not to. */
    FOLDERS(V2_3),
    /** The server stores statistics for date columns. Hive 1.1 does not. */
    DATE_STATISTICS(V2_3),
    /**
     * The server reads {@code CASCADE} from an environment context, filters {@code show_locks}, and accepts all kinds
     * of statistics in batches.
     */
    HIVE_2_OPTIONS(V2_3),
    /** The server reads partition expressions in the format of Hive 2.3 and 3. */
    OLDER_EXPRESSIONS(V2_3),
    /** The server has catalogs, and understands {@code @catalog#database}. */
    CATALOGS(V3_1),
    /** The server reads partition expressions in the formats of Hive 4. */
    HIVE_4_EXPRESSIONS(V4_0_0),
    /** The server enforces an {@link AlterCondition}. */
    ALTER_CONDITIONS(V4_0_0),
    /** The server adapts tables to a client's declared capabilities, and honours {@code external.table.purge}. */
    TABLE_TRANSLATION(V4_0_0),
    /** The server tells a reader whether a transactional table's statistics are valid for the reader's snapshot. */
    SNAPSHOT_STATISTICS(V4_0_0),
    /**
     * The server stores statistics separately for each engine, supports timestamp statistics, and accepts statistics
     * inside a {@code Table}.
     */
    ENGINE_STATISTICS(V4_0_0),
    /**
     * The server merges column statistics only into accurate ones, and invents no minimum or maximum for a column of
     * nulls.
     */
    STATISTICS_MERGING(V4_0_0),
    /** The server stores a database's managed location. */
    MANAGED_LOCATIONS(V4_0_0),
    /** The server has Hive 4's transaction and lock types, and can return a snapshot as of a write id. */
    TRANSACTION_TYPES(V4_0_0),
    /** The server can fire events for several inserts in one call. */
    BATCHED_EVENTS(V4_0_0),
    /** The server can drop or truncate at once, and delete the files later, when no transaction reads them. */
    SOFT_DELETES(V4_0_0);

    private final HiveVersion since;

    Feature(HiveVersion since) {
        this.since = since;
    }

    /** True if every Apache release of that version has this feature. */
    public boolean existsIn(HiveVersion version) {
        return version.isAtLeast(since) && !(this == OLDER_EXPRESSIONS && version.isAtLeast(V4_0_0));
    }
}
