package dev.wdproxy.testkit.fake;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;

/** A table as it is when its fake starts: external, stored as text, and with the column {@code id int} if given none. */
public final class TableSeed {
    static final String OWNER = "hive";

    private final Table table = new Table();
    private final List<List<String>> partitions = new ArrayList<>();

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
    }
}
