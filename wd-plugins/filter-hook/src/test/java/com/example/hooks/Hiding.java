package com.example.hooks;

import java.util.List;
import org.apache.hadoop.hive.metastore.MetaStoreFilterHook;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.Table;

/** Hides whatever has "secret" in its name, in each of the ways that hooks do. */
public class Hiding implements MetaStoreFilterHook {
    private static List<String> open(List<String> names) {
        names.removeIf(name -> name.contains("secret"));
        return names;
    }

    @Override
    public List<String> filterCatalogs(List<String> names) {
        return List.of();
    }

    @Override
    public List<String> filterDatabases(List<String> names) {
        return open(names);
    }

    @Override
    public Database filterDatabase(Database database) {
        return database.getName().contains("secret") ? null : database;
    }

    @Override
    public List<String> filterTableNames(String database, List<String> names) {
        return open(names);
    }

    @Override
    public Table filterTable(Table table) throws MetaException, NoSuchObjectException {
        return switch (table.getTableName()) {
            case "secret" -> null;
            case "top_secret" -> throw new NoSuchObjectException("ask the owner");
            case "denied" -> throw new MetaException("not for you");
            case "broken" -> throw new IllegalStateException("password=hunter2");
            default -> table;
        };
    }

    @Override
    public List<Table> filterTables(List<Table> tables) {
        tables.removeIf(table -> table.getTableName().contains("secret"));
        return tables;
    }

    @Override
    public Partition filterPartition(Partition partition) {
        return partition.getValues().contains("secret") ? null : partition;
    }

    @Override
    public List<Partition> filterPartitions(List<Partition> partitions) {
        return partitions.stream()
                .filter(partition -> filterPartition(partition) != null)
                .toList();
    }

    @Override
    public List<String> filterPartitionNames(String database, String table, List<String> names) {
        return open(names);
    }

    @Override
    public List<PartitionSpec> filterPartitionSpecs(List<PartitionSpec> specs) {
        return null;
    }
}
