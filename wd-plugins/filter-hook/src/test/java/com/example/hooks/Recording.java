package com.example.hooks;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.DefaultMetaStoreFilterHookImpl;
import org.apache.hadoop.hive.metastore.api.Catalog;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableMeta;

/** Changes nothing, and notes each method that is called, with the names that it is given. */
public class Recording extends DefaultMetaStoreFilterHookImpl {
    public static final List<String> CALLS = new CopyOnWriteArrayList<>();

    public Recording(HiveConf conf) {
        super(conf);
    }

    private static <T> T note(String call, T value) {
        CALLS.add(call);
        return value;
    }

    @Override
    public Catalog filterCatalog(Catalog value) {
        return note("filterCatalog", value);
    }

    @Override
    public List<String> filterCatalogs(List<String> value) {
        return note("filterCatalogs", value);
    }

    @Override
    public List<String> filterDataConnectors(List<String> value) {
        return note("filterDataConnectors", value);
    }

    @Override
    public Database filterDatabase(Database value) {
        return note("filterDatabase " + value.getName(), value);
    }

    @Override
    public List<String> filterDatabases(List<String> value) {
        return note("filterDatabases " + value, value);
    }

    @Override
    public Table filterTable(Table value) {
        return note("filterTable " + value.getDbName(), value);
    }

    @Override
    public List<Table> filterTables(List<Table> value) {
        return note("filterTables", value);
    }

    @Override
    public List<String> filterTableNames(String catalog, String database, List<String> value) {
        return note("filterTableNames " + catalog + "." + database + value, value);
    }

    @Override
    public List<TableMeta> filterTableMetas(List<TableMeta> value) {
        return note("filterTableMetas", value);
    }

    @Override
    public Partition filterPartition(Partition value) {
        return note("filterPartition", value);
    }

    @Override
    public List<Partition> filterPartitions(List<Partition> value) {
        return note("filterPartitions " + value.size(), value);
    }

    @Override
    public List<PartitionSpec> filterPartitionSpecs(List<PartitionSpec> value) {
        return note("filterPartitionSpecs", value);
    }

    @Override
    public List<String> filterPartitionNames(String catalog, String database, String table, List<String> value) {
        return note("filterPartitionNames " + catalog + "." + database + "." + table, value);
    }
}
