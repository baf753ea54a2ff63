package dev.wdproxy.distribution.benchmark;

import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/** A running metastore, and what a client must get from it. */
interface Backend {
    /** A primary and a federated metastore, both served by this backend. */
    Setup setup();

    /** The table, as it looks where its database has this name. */
    Table table(String database);

    /** The name of the table whose partitions are read. */
    String partitionedTable();

    int partitions();

    Partition partition(String database, int index);
}
