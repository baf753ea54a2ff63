package dev.wdproxy.distribution.conformance;

import static dev.wdproxy.distribution.conformance.Engine.HIVE_2;
import static dev.wdproxy.distribution.conformance.Engine.HIVE_4;
import static dev.wdproxy.distribution.conformance.Engine.ICEBERG;
import static dev.wdproxy.distribution.conformance.Engine.SPARK_3;
import static dev.wdproxy.distribution.conformance.Engine.SPARK_4;
import static dev.wdproxy.distribution.conformance.Engine.TRINO;
import static dev.wdproxy.distribution.conformance.Store.GLUE;
import static dev.wdproxy.distribution.conformance.Store.HIVE2;
import static dev.wdproxy.distribution.conformance.Store.HIVE3;
import static dev.wdproxy.distribution.conformance.Store.HIVE4;

import dev.wdproxy.distribution.conformance.Script.Step;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Every difference that the suite allows. docs/compatibility.md shows the same table. */
final class Differences {
    private static final Set<Store> ANY = Set.of(Store.values());
    private static final Set<Store> BEFORE_HIVE4 = Set.of(HIVE2, HIVE3, GLUE);

    private static final String DETAILS =
            "^(DESCRIBE (FORMATTED|EXTENDED|TABLE)|SHOW (CREATE TABLE|TBLPROP|TABLE EXT))";

    private static final String EXACT_MARK = "COLUMN_STATS_ACCURATE ?[=,] ?\\{\\S*}+,? ?";

    static final List<Difference> ALL = List.of(
            of(HIVE_4)
                    .on(BEFORE_HIVE4)
                    .refused("MANAGEDLOCATION", "has no equivalent of managedLocationUri")
                    .as("`CREATE DATABASE ... MANAGEDLOCATION`", "A database has one location before Hive 4"),
            of(HIVE_4)
                    .on(Set.of(HIVE2))
                    .refused("^ALTER DATABASE .* SET LOCATION", "no way to change a database's location")
                    .as("`ALTER DATABASE ... SET LOCATION`", "Hive 2 would ignore it"),
            of(HIVE_4)
                    .on(Set.of(HIVE2, GLUE))
                    .refused("NOT NULL, ", "has no equivalent of uniqueConstraints")
                    .as("`NOT NULL`, `DEFAULT`, `CHECK` and `UNIQUE`", "The metastore cannot store them"),
            of(HIVE_2)
                    .on(Set.of(HIVE3, HIVE4, GLUE))
                    .refused("^CREATE INDEX", "wd refused add_index")
                    .as("`CREATE INDEX`", "Only Hive 2 has indexes"),
            of(SPARK_4)
                    .on(Set.of(HIVE2, HIVE3))
                    .refused("LIKE 'a%' AND q", "Filtering is supported only on partition keys of type string")
                    .as(
                            "`LIKE` together with a test of an integer key",
                            "The metastore cannot, for Spark 3.5 either. [partition-pushdown](plugins/partition-pushdown.md) answers it"),
            of(ICEBERG)
                    .on(ANY)
                    .behindAPrefix()
                    .refused("^CREATE VIEW ice\\S+ AS .* FROM", "it is an Iceberg view")
                    .as(
                            "An Iceberg view over a table",
                            "Its SQL is in a file, which wd cannot rewrite. That file stays, unused"),
            of(HIVE_2, HIVE_4)
                    .on(Set.of(GLUE))
                    .refused("PRIMARY KEY", "Glue cannot store constraints")
                    .as("Primary and foreign keys", "Glue cannot store them"),
            of(HIVE_2, HIVE_4)
                    .on(Set.of(GLUE))
                    .refused("EXCHANGE PARTITION", "does not serve exchange_partitions")
                    .as("`EXCHANGE PARTITION`", "Glue cannot change two tables at once"),
            of(HIVE_2, HIVE_4, TRINO)
                    .on(Set.of(GLUE))
                    .refused("^GRANT SELECT", "does not serve grant_revoke_privileges")
                    .as("`GRANT`", "Glue has no grants of Hive's kind"),
            of(HIVE_4, SPARK_4)
                    .on(Set.of(GLUE))
                    .refused("^DROP (TABLE \\$db.pg_far|DATABASE \\$db_p )", "it is not under its database's location")
                    .as("A drop that would delete files outside the database's location", "wd deletes nothing there"),
            of(HIVE_2, HIVE_4)
                    .on(Set.of(GLUE))
                    .asThePrimary()
                    .refused("^SET ROLE", "doesn't belong to role admin")
                    .as("Roles", "Glue has none"),
            of(HIVE_4)
                    .on(Set.of(GLUE))
                    .asThePrimary()
                    .refused("^CREATE EXTERNAL TABLE \\$db.lk ", "does not serve open_txns")
                    .as("Any statement under `DbTxnManager`", "Glue has no transactions"),
            of(SPARK_4, HIVE_4)
                    .on(BEFORE_HIVE4)
                    .cosmetic(
                            DETAILS,
                            "(?<=Type.{0,5})(MANAGED|EXTERNAL)|(?<=CREATE )EXTERNAL |^[ ,]*EXTERNAL *, TRUE *$"
                                    + "|'?(TRANSLATED_TO_EXTERNAL|external.table.purge)'? ?[=,] ?'?TRUE'?,? ?|^LOCATION '\\$server.*")
                    .as(
                            "A plain table is shown as managed",
                            "Hive 4 would store it as external, and purge it on a drop"),
            of(HIVE_4)
                    .on(ANY)
                    .cosmetic(
                            "^(DESCRIBE|SHOW CREATE) DATABASE",
                            "(?<=(\\.db|/b), )[^,]*(?=, \\w+, USER)|^ '\\$(client|dir/b).*")
                    .as(
                            "A database shows a managed location of wd's choice",
                            "Hive would put materialized views [in the wrong folder](plugins/client-generations.md#default-locations)"),
            of(HIVE_4)
                    .on(Set.of(HIVE2, GLUE))
                    .cosmetic("^MSCK", "(hive|null)(?=\\.\\$db)")
                    .as("`MSCK` names the catalog `null`", "The metastore has no catalogs"),
            of(SPARK_3, SPARK_4, HIVE_2, HIVE_4)
                    .on(ANY)
                    .cosmetic(DETAILS, "'?numFilesErasureCoded'? ?[=,] ?'?0'?,? ?")
                    .as("The statistic `numFilesErasureCoded`", "Only Hive 4 keeps it"),
            of(SPARK_3, HIVE_2)
                    .on(Set.of(HIVE4))
                    .cosmetic(DETAILS, EXACT_MARK)
                    .as(
                            "Statistics are not marked as exact",
                            "Hive 4 [leaves the mark on stale ones](plugins/client-generations.md#row-counts)"),
            of(HIVE_2)
                    .on(Set.of(HIVE4))
                    .cosmetic("^DESCRIBE FORMATTED \\$db.t$", "^[ ,]*(numRows|rawDataSize) , .*")
                    .as("An insert does not add to the row count", "Hive 2 adds only to one that is marked as exact"),
            of(SPARK_4, HIVE_4)
                    .on(BEFORE_HIVE4)
                    .cosmetic(DETAILS, EXACT_MARK)
                    .as(
                            "Statistics lose their mark as exact after a load, or a second `ANALYZE`",
                            "Spark would [leave it on stale ones](plugins/client-generations.md#row-counts)"),
            of(HIVE_4)
                    .on(BEFORE_HIVE4)
                    .cosmetic(
                            "^DESCRIBE FORMATTED \\$db.(t|k_child)$",
                            "^[ ,]*(numFiles|numRows|rawDataSize|totalSize) ?, .*")
                    .as("A new table has no row count until `ANALYZE`", "Only Hive 4 starts it at 0"),
            of(HIVE_2, HIVE_4)
                    .on(ANY)
                    .cosmetic("^DESCRIBE FORMATTED \\$db.alt$", "^[ ,]*(numFiles|totalSize) , .*")
                    .as(
                            "A partitioned table's sums of files and bytes",
                            "Metastores measure a partition at different times"));

    private Differences() {}

    static Optional<Difference> refusal(Cell cell, Step step) {
        return ALL.stream()
                .filter(difference -> difference.isRefusal() && difference.concerns(cell, step))
                .findFirst();
    }

    static List<Difference> cosmetic(Cell cell, Step step) {
        return ALL.stream()
                .filter(difference -> !difference.isRefusal() && difference.concerns(cell, step))
                .toList();
    }

    private static Difference.Builder of(Engine... engines) {
        return new Difference.Builder(Set.of(engines));
    }
}
