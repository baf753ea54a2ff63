package dev.wdproxy.testkit.fake.contract;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.FunctionType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** The smallest objects that real metastores accept. */
final class Samples {
    private Samples() {}

    static Database database(String name) {
        return new Database(name, null, null, new HashMap<>());
    }

    /** An external table with the column {@code id int}. A partition key named {@code hour} is an int too. */
    static Table table(String database, String name, String... partitionKeys) {
        Table table = new Table();
        table.setDbName(database);
        table.setTableName(name);
        table.setOwner("alice");
        table.setTableType("EXTERNAL_TABLE");
        table.putToParameters("EXTERNAL", "TRUE");
        table.setSd(storage());
        table.setPartitionKeys(Arrays.stream(partitionKeys)
                .map(key -> new FieldSchema(key, key.equals("hour") ? "int" : "string", null))
                .toList());
        return table;
    }

    static Partition partition(String database, String table, String... values) {
        return new Partition(List.of(values), database, table, 0, 0, storage(), new HashMap<>());
    }

    private static StorageDescriptor storage() {
        StorageDescriptor storage = new StorageDescriptor();
        storage.addToCols(new FieldSchema("id", "int", null));
        storage.setInputFormat("org.apache.hadoop.mapred.TextInputFormat");
        storage.setOutputFormat("org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat");
        storage.setSerdeInfo(new SerDeInfo(null, "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", Map.of()));
        return storage;
    }

    static Function function(String database, String name) {
        return new Function(
                name, database, "com.example.F", "alice", PrincipalType.USER, 0, FunctionType.JAVA, List.of());
    }

    /** Statistics of the column {@code id}, with one null and values from {@code low} to ten more. */
    static ColumnStatistics statistics(String database, String table, @Nullable String partition, long low) {
        LongColumnStatsData data = new LongColumnStatsData(1, 5);
        data.setLowValue(low);
        data.setHighValue(low + 10);
        ColumnStatisticsDesc about = new ColumnStatisticsDesc(partition == null, database, table);
        about.setPartName(partition);
        return new ColumnStatistics(
                about, List.of(new ColumnStatisticsObj("id", "int", ColumnStatisticsData.longStats(data))));
    }

    static LockRequest lock(LockType type, String database, @Nullable String table) {
        LockComponent component = new LockComponent(type, table == null ? LockLevel.DB : LockLevel.TABLE, database);
        component.setTablename(table);
        component.setOperationType(type == LockType.SHARED_READ ? DataOperationType.SELECT : DataOperationType.NO_TXN);
        return new LockRequest(List.of(component), "alice", "localhost");
    }
}
