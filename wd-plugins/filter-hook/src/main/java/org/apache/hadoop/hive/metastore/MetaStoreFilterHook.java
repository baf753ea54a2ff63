package org.apache.hadoop.hive.metastore;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.jspecify.annotations.Nullable;

/**
 * The methods of every release's interface at once. wd calls the newest form of each, which falls back on the older
 * one, so a hook is reached whichever release it was compiled against.
 */
public interface MetaStoreFilterHook {
    default @Nullable Catalog filterCatalog(Catalog catalog) throws MetaException {
        return catalog;
    }

    default List<String> filterCatalogs(List<String> names) throws MetaException {
        return names;
    }

    default List<String> filterDataConnectors(List<String> names) throws MetaException {
        return names;
    }

    default @Nullable Database filterDatabase(Database database) throws MetaException, NoSuchObjectException {
        return database;
    }

    default List<Database> filterDatabaseObjects(List<Database> databases) throws MetaException {
        return databases;
    }

    default List<String> filterDatabases(String catalog, List<String> names) throws MetaException {
        return filterDatabases(names);
    }

    /** Before Hive 4.2. */
    default List<String> filterDatabases(List<String> names) throws MetaException {
        return names;
    }

    default @Nullable Table filterTable(Table table) throws MetaException, NoSuchObjectException {
        return table;
    }

    default List<Table> filterTables(List<Table> tables) throws MetaException {
        return tables;
    }

    default List<String> filterTableNames(String catalog, String database, List<String> names) throws MetaException {
        return filterTableNames(database, names);
    }

    /** Hive 2.3. */
    default List<String> filterTableNames(String database, List<String> names) throws MetaException {
        return names;
    }

    /** Hive 2.3 has no such method, and asks about the tables' names. */
    default List<TableMeta> filterTableMetas(List<TableMeta> tables) throws MetaException {
        Map<String, List<String>> names = new HashMap<>();
        for (TableMeta table : tables) {
            names.computeIfAbsent(table.getDbName(), database -> new ArrayList<>())
                    .add(table.getTableName());
        }
        Map<String, Set<String>> kept = new HashMap<>();
        for (Map.Entry<String, List<String>> database : names.entrySet()) {
            kept.put(database.getKey(), new HashSet<>(filterTableNames(database.getKey(), database.getValue())));
        }
        List<TableMeta> visible = new ArrayList<>(tables);
        visible.removeIf(
                table -> !kept.getOrDefault(table.getDbName(), Set.of()).contains(table.getTableName()));
        return visible;
    }

    /** Hive 4 declares it and no longer calls it. It is here for hooks that do. */
    default List<TableMeta> filterTableMetas(String catalog, String database, List<TableMeta> tables)
            throws MetaException {
        return tables;
    }

    default @Nullable Partition filterPartition(Partition partition) throws MetaException, NoSuchObjectException {
        return partition;
    }

    default List<Partition> filterPartitions(List<Partition> partitions) throws MetaException {
        return partitions;
    }

    default List<PartitionSpec> filterPartitionSpecs(List<PartitionSpec> specs) throws MetaException {
        return specs;
    }

    default List<String> filterPartitionNames(String catalog, String database, String table, List<String> names)
            throws MetaException {
        return filterPartitionNames(database, table, names);
    }

    /** Hive 2.3. */
    default List<String> filterPartitionNames(String database, String table, List<String> names) throws MetaException {
        return names;
    }
}
