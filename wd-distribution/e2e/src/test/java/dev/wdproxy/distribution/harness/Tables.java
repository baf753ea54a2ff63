package dev.wdproxy.distribution.harness;

import java.util.HashMap;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** Tables that a real metastore of any release accepts, and that Hive can read. */
public final class Tables {
    private Tables() {}

    /** External text with the column "id", partitioned by "p". */
    public static Table partitioned(String database, String name) {
        StorageDescriptor storage = new StorageDescriptor();
        storage.addToCols(new FieldSchema("id", "int", null));
        storage.setInputFormat("org.apache.hadoop.mapred.TextInputFormat");
        storage.setOutputFormat("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat");
        storage.setSerdeInfo(
                new SerDeInfo(name, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", new HashMap<>()));
        Table table = new Table();
        table.setDbName(database);
        table.setTableName(name);
        table.setOwner("alice");
        table.setTableType("EXTERNAL_TABLE");
        table.putToParameters("EXTERNAL", "TRUE");
        table.setSd(storage);
        table.addToPartitionKeys(new FieldSchema("p", "string", null));
        return table;
    }
}
