package dev.wdproxy.distribution.demo;

import dev.wdproxy.distribution.harness.RealMetastore;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/**
 * A table in the database "sales", stored as text so that writing its rows takes no query engine.
 *
 * @param rows the lines of each partition, by its values; a table without partitions has the empty list as its one key
 */
record SampleTable(
        String name, List<FieldSchema> columns, List<FieldSchema> partitionKeys, Map<List<String>, List<String>> rows) {
    static final SampleTable CUSTOMERS = new SampleTable(
            "customers",
            List.of(column("id", "int"), column("name", "string"), column("country", "string")),
            List.of(),
            Map.of(List.of(), List.of("1,alice,NL", "2,bob,US", "3,carol,JP")));

    static final SampleTable ORDERS = new SampleTable(
            "orders",
            List.of(column("id", "int"), column("customer_id", "int"), column("amount", "int")),
            List.of(column("day", "string")),
            Map.of(
                    List.of("2024-03-01"), List.of("100,1,30", "101,2,45"),
                    List.of("2024-03-02"), List.of("102,1,12", "103,3,80", "104,2,5")));

    private static final String DATABASE = "sales";

    void createOn(RealMetastore metastore) throws IOException, TException {
        Path databaseFolder = metastore.warehouse().resolve(DATABASE + ".db");
        Path tableFolder = databaseFolder.resolve(name);
        try (ThriftClient client = ThriftClient.connect(metastore.port())) {
            client.create_database(new Database(DATABASE, "Sample data", "file:" + databaseFolder, Map.of()));
            client.create_table(table(tableFolder));
            for (Map.Entry<List<String>, List<String>> partition : rows.entrySet()) {
                List<String> values = partition.getKey();
                Path folder = tableFolder;
                for (int i = 0; i < values.size(); i++) {
                    folder = folder.resolve(partitionKeys.get(i).getName() + "=" + values.get(i));
                }
                Files.write(Files.createDirectories(folder).resolve("rows.csv"), partition.getValue());
                if (!values.isEmpty()) {
                    client.add_partition(new Partition(values, DATABASE, name, 0, 0, storage(folder), Map.of()));
                }
            }
        }
    }

    private Table table(Path folder) {
        Table table = new Table();
        table.setDbName(DATABASE);
        table.setTableName(name);
        table.setOwner("demo");
        table.setTableType("MANAGED_TABLE");
        table.setSd(storage(folder));
        table.setPartitionKeys(partitionKeys);
        table.setParameters(Map.of());
        return table;
    }

    private StorageDescriptor storage(Path folder) {
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(columns);
        storage.setLocation("file:" + folder);
        storage.setInputFormat("org.apache.hadoop.mapred.TextInputFormat");
        storage.setOutputFormat("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat");
        storage.setSerdeInfo(
                new SerDeInfo(name, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", Map.of("field.delim", ",")));
        return storage;
    }

    private static FieldSchema column(String name, String type) {
        return new FieldSchema(name, type, null);
    }
}
