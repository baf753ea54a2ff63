package dev.wdproxy.testkit.fake;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.AddPrimaryKeyRequest;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SQLPrimaryKey;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;

/**
 * A table as it is when its fake starts: external, stored as text, and with the column {@code id int} if given none. For
 * the thread that builds the fake.
 */
public final class TableSeed {
    static final String OWNER = "hive";

    private final Table table = new Table();
    private final List<List<String>> partitions = new ArrayList<>();
    private final List<SQLPrimaryKey> primaryKey = new ArrayList<>();
    private final Map<String, ColumnStatisticsData> statistics = new LinkedHashMap<>();
    private final List<LockRequest> locks = new ArrayList<>();

    TableSeed(String database, String name) {
        table.setDbName(database);
        table.setTableName(name);
        table.setOwner(OWNER);
        table.setTableType("EXTERNAL_TABLE");
        table.putToParameters("EXTERNAL", "TRUE");
        table.setPartitionKeys(new ArrayList<>());
        table.setSd(new StorageDescriptor(
                new ArrayList<>(),
                null,
                "org.apache.hadoop.mapred.TextInputFormat",
                "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat",
                false,
                -1,
                new SerDeInfo(null, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", new HashMap<>()),
                new ArrayList<>(),
                new ArrayList<>(),
                new HashMap<>()));
    }

    public TableSeed column(String name, String type) {
        return edit(table -> table.getSd().addToCols(new FieldSchema(name, type, null)));
    }

    public TableSeed partitionKey(String name, String type) {
        return edit(table -> table.addToPartitionKeys(new FieldSchema(name, type, null)));
    }

    /** One partition, with a value for each partition key. */
    public TableSeed partition(String... values) {
        partitions.add(List.of(values));
        return this;
    }

    public TableSeed parameter(String key, String value) {
        return edit(table -> table.putToParameters(key, value));
    }

    public TableSeed location(String location) {
        return edit(table -> table.getSd().setLocation(location));
    }

    public TableSeed primaryKey(String... columns) {
        String name = table.getTableName();
        primaryKey.clear();
        for (String column : columns) {
            primaryKey.add(new SQLPrimaryKey(
                    table.getDbName(), name, column, primaryKey.size() + 1, name + "_pk", false, false, false));
        }
        return this;
    }

    /** Statistics of a column, for the whole table. */
    public TableSeed statistics(String column, ColumnStatisticsData data) {
        statistics.put(column, data);
        return this;
    }

    /** A lock on the table, outside any transaction. Ids count from 1 in the order of seeding. */
    public TableSeed lock(LockType type, String user) {
        LockComponent component = new LockComponent(type, LockLevel.TABLE, table.getDbName());
        component.setTablename(table.getTableName());
        component.setOperationType(DataOperationType.NO_TXN);
        locks.add(new LockRequest(List.of(component), user, "localhost"));
        return this;
    }

    /** Sets anything else on Hive's own object. */
    public TableSeed edit(Consumer<Table> change) {
        change.accept(table);
        return this;
    }

    void createIn(Iface metastore) throws TException {
        Table created = table.deepCopy();
        if (created.getSd().getColsSize() == 0) {
            created.getSd().addToCols(new FieldSchema("id", "int", null));
        }
        metastore.create_table(created);
        StorageDescriptor storage = created.getSd();
        storage.unsetLocation();
        metastore.add_partitions(partitions.stream()
                .map(values -> new Partition(values, table.getDbName(), table.getTableName(), 0, 0, storage, Map.of()))
                .toList());
        if (!primaryKey.isEmpty()) {
            metastore.add_primary_key(new AddPrimaryKeyRequest(primaryKey));
        }
        for (Map.Entry<String, ColumnStatisticsData> column : statistics.entrySet()) {
            String type = storage.getCols().stream()
                    .filter(candidate -> candidate.getName().equalsIgnoreCase(column.getKey()))
                    .findFirst()
                    .orElseThrow(() ->
                            new InvalidObjectException(table.getTableName() + " has no column " + column.getKey()))
                    .getType();
            metastore.update_table_column_statistics(new ColumnStatistics(
                    new ColumnStatisticsDesc(true, table.getDbName(), table.getTableName()),
                    List.of(new ColumnStatisticsObj(column.getKey(), type, column.getValue()))));
        }
        for (LockRequest lock : locks) {
            metastore.lock(lock);
        }
    }
}
