package dev.wdproxy.testkit.fake.hive;

import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static java.util.Objects.requireNonNullElse;

import dev.wdproxy.spi.operation.HiveVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SQLForeignKey;
import org.apache.hadoop.hive.metastore.api.SQLPrimaryKey;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/**
 * The notifications that {@code DbNotificationListener} would write, for databases, tables, partitions,
 * functions, keys and transactions. Whole objects are nested in the messages as strings of Thrift JSON.
 */
final class EventLog {
    /** An event whose message is rendered when someone asks, since most tests never do. */
    record Entry(NotificationEvent header, Map<String, Object> fields) {}

    final List<Entry> entries = new ArrayList<>();
    private final HiveVersion version;

    EventLog(HiveVersion version) {
        this.version = version;
    }

    void database(String type, Database database) {
        Map<String, Object> fields = add(type, database.getCatalogName(), database.getName(), null);
        if (version.isAtLeast(V4_0_0) || (version == V3_1 && type.equals("CREATE_DATABASE"))) {
            fields.put("dbJson", database.deepCopy());
        }
    }

    void databaseAltered(Database before, Database after) {
        if (version.isAtLeast(V3_1)) {
            add("ALTER_DATABASE", before.getCatalogName(), before.getName(), null)
                    .putAll(Map.of("dbObjBeforeJson", before, "dbObjAfterJson", after.deepCopy()));
        }
    }

    void table(String type, Table table) {
        Map<String, Object> fields = add(type, table);
        if (version.isAtLeast(V3_1) || type.equals("CREATE_TABLE")) {
            fields.put("tableObjJson", table.deepCopy());
        }
        if (type.equals("CREATE_TABLE")) {
            fields.put("files", List.of());
        }
    }

    /** The event has the new name, and its message the old one. */
    void tableAltered(Table before, Table after) {
        add("ALTER_TABLE", after)
                .putAll(Map.of(
                        "db", before.getDbName(),
                        "table", before.getTableName(),
                        "tableObjBeforeJson", before.deepCopy(),
                        "tableObjAfterJson", after.deepCopy()));
    }

    void partitions(String type, Table table, Collection<Partition> partitions) {
        if (partitions.isEmpty()) {
            return;
        }
        Map<String, Object> fields = add(type, table);
        fields.put("tableObjJson", table.deepCopy());
        fields.put(
                "partitions",
                partitions.stream()
                        .map(partition -> keyValues(table, partition.getValues()))
                        .toList());
        if (type.equals("ADD_PARTITION")) {
            fields.put("partitionFiles", List.of());
            fields.put(
                    "partitionListJson",
                    partitions.stream().map(Partition::deepCopy).toList());
        }
    }

    void partitionAltered(Table table, Partition before, Partition after) {
        add("ALTER_PARTITION", table)
                .putAll(Map.of(
                        "tableObjJson", table.deepCopy(),
                        "keyValues", keyValues(table, before.getValues()),
                        "partitionObjBeforeJson", before.deepCopy(),
                        "partitionObjAfterJson", after.deepCopy()));
    }

    void inserted(Table table, List<String> files) {
        Map<String, Object> fields = add("INSERT", table);
        fields.put("files", files);
        if (version.isAtLeast(V3_1)) {
            fields.put("tableObjJson", table.deepCopy());
        }
    }

    void function(String type, Function function) {
        Map<String, Object> fields = add(type, function.getCatName(), function.getDbName(), null);
        if (type.equals("CREATE_FUNCTION")) {
            fields.put("functionObjJson", function.deepCopy());
        } else {
            fields.put("functionName", function.getFunctionName());
        }
    }

    /** The names are only in the header and in the nested keys. */
    void keysAdded(List<Constraint> added) {
        if (version.isAtLeast(V3_1)) {
            keys("ADD_PRIMARYKEY", "primaryKeyListJson", SQLPrimaryKey.class, added);
            keys("ADD_FOREIGNKEY", "foreignKeyListJson", SQLForeignKey.class, added);
        }
    }

    private void keys(String type, String field, Class<?> kind, List<Constraint> added) {
        List<Constraint> keys =
                added.stream().filter(key -> kind.isInstance(key.column())).toList();
        if (!keys.isEmpty()) {
            Table table = requireNonNullElse(keys.get(0).parent(), keys.get(0).table()).table;
            Map<String, Object> fields = add(type, table.getCatName(), table.getDbName(), table.getTableName());
            fields.remove("db");
            fields.put(field, keys.stream().map(key -> key.current().deepCopy()).toList());
        }
    }

    /** An event with no database. */
    void transaction(String type, String field, Object ids) {
        if (version.isAtLeast(V3_1)) {
            add(type, null, null, null).put(field, ids);
        }
    }

    private static Map<String, String> keyValues(Table table, List<String> values) {
        Map<String, String> spec = new LinkedHashMap<>();
        for (int i = 0; i < values.size(); i++) {
            spec.put(table.getPartitionKeys().get(i).getName(), values.get(i));
        }
        return spec;
    }

    private Map<String, Object> add(String type, Table table) {
        Map<String, Object> fields = add(type, table.getCatName(), table.getDbName(), table.getTableName());
        fields.put("table", table.getTableName());
        if (version.isAtLeast(V3_1)) {
            fields.put("tableType", table.getTableType());
            if (type.startsWith("ALTER")) {
                fields.put("isTruncateOp", "false");
            }
        }
        return fields;
    }

    private Map<String, Object> add(
            String type, @Nullable String catalog, @Nullable String database, @Nullable String table) {
        NotificationEvent header = new NotificationEvent(entries.size() + 1L, Store.now(), type, null);
        header.setCatName(catalog);
        header.setDbName(database);
        header.setTableName(table);
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("server", "");
        fields.put("servicePrincipal", "");
        if (database != null) {
            fields.put("db", database);
        }
        fields.put("timestamp", header.getEventTime());
        entries.add(new Entry(header, fields));
        return fields;
    }
}
