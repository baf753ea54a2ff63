package dev.wdproxy.testkit.glue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What the fake holds, and its actions. Its pages are short, and it leaves keys unprocessed, as Glue may. */
final class GlueCatalog {
    private static final int PAGE = 40;
    private static final int KEYS_PROCESSED = 400;

    private final Map<String, StoredDatabase> databases = new TreeMap<>();

    private record StoredDatabase(ObjectNode json, Map<String, StoredTable> tables, Map<String, JsonNode> functions) {}

    /** Statistics are kept by a partition's values, which are empty for the table, and then the column. */
    private record StoredTable(ObjectNode json, Map<JsonNode, JsonNode> partitions, Map<String, JsonNode> statistics) {}

    synchronized JsonNode run(String action, ObjectNode in) {
        ObjectNode out = JsonNodeFactory.instance.objectNode();
        switch (action) {
            case "CreateDatabase" -> {
                ObjectNode input = in.withObjectProperty("DatabaseInput");
                create(
                        databases,
                        input.path("Name").asText(),
                        new StoredDatabase(input, new TreeMap<>(), new TreeMap<>()));
            }
            case "GetDatabase" ->
                out.set("Database", find(databases, in, "Name").json());
            case "GetDatabases" -> page(databases.values().stream().map(StoredDatabase::json), in, out, "DatabaseList");
            case "UpdateDatabase" ->
                find(databases, in, "Name").json().removeAll().setAll(in.withObjectProperty("DatabaseInput"));
            case "DeleteDatabase" -> databases.values().remove(find(databases, in, "Name"));
            case "CreateTable" -> {
                ObjectNode input = tableInput(in)
                        .put("VersionId", "0")
                        .put("CreateTime", Instant.now().getEpochSecond());
                create(
                        database(in).tables(),
                        input.path("Name").asText(),
                        new StoredTable(input, new LinkedHashMap<>(), new HashMap<>()));
            }
            case "GetTable" ->
                out.set("Table", find(database(in).tables(), in, "Name").json());
            case "GetTables" ->
                page(database(in).tables().values().stream().map(StoredTable::json), in, out, "TableList");
            case "UpdateTable" -> update(in);
            case "DeleteTable" ->
                database(in).tables().values().remove(find(database(in).tables(), in, "Name"));
            case "CreateUserDefinedFunction" ->
                create(
                        database(in).functions(),
                        in.at("/FunctionInput/FunctionName").asText(),
                        in.withObjectProperty("FunctionInput")
                                .put("DatabaseName", in.path("DatabaseName").asText()));
            case "UpdateUserDefinedFunction" ->
                ((ObjectNode) find(database(in).functions(), in, "FunctionName"))
                        .retain("DatabaseName")
                        .setAll(in.withObjectProperty("FunctionInput"));
            case "DeleteUserDefinedFunction" ->
                database(in).functions().values().remove(find(database(in).functions(), in, "FunctionName"));
            case "GetUserDefinedFunction" ->
                out.set("UserDefinedFunction", find(database(in).functions(), in, "FunctionName"));
            case "GetUserDefinedFunctions" ->
                page(
                        (in.has("DatabaseName") ? Stream.of(database(in)) : databases.values().stream())
                                .flatMap(database -> database.functions().values().stream()),
                        in,
                        out,
                        "UserDefinedFunctions");
            default -> runOnTable(action, find(database(in).tables(), in, "TableName"), in, out);
        }
        return out.deepCopy();
    }

    private static void runOnTable(String action, StoredTable table, ObjectNode in, ObjectNode out) {
        Map<JsonNode, JsonNode> partitions = table.partitions();
        String owner = in.path("PartitionValues").toString();
        switch (action) {
            case "GetPartitions" -> page(select(table, in), in, out, "Partitions");
            case "BatchGetPartition" -> {
                JsonNode keys = limited(in, "PartitionsToGet", 1000);
                for (int i = 0; i < keys.size(); i++) {
                    JsonNode found = partitions.get(keys.get(i).path("Values"));
                    if (i >= KEYS_PROCESSED) {
                        out.withArrayProperty("UnprocessedKeys").add(keys.get(i));
                    } else if (found != null) {
                        out.withArrayProperty("Partitions").add(found);
                    }
                }
            }
            case "BatchCreatePartition" -> {
                for (JsonNode input : limited(in, "PartitionInputList", 100)) {
                    ((ObjectNode) input).put("CreationTime", Instant.now().getEpochSecond());
                    if (partitions.putIfAbsent(input.path("Values"), input) != null) {
                        fail(out, "PartitionValues", input.path("Values"), "AlreadyExistsException");
                    }
                }
            }
            case "BatchUpdatePartition" -> {
                for (JsonNode entry : limited(in, "Entries", 100)) {
                    ((ObjectNode) entry.path("PartitionInput"))
                            .set(
                                    "CreationTime",
                                    partitions
                                            .getOrDefault(entry.path("PartitionValueList"), entry)
                                            .get("CreationTime"));
                    if (partitions.replace(entry.path("PartitionValueList"), entry.path("PartitionInput")) == null) {
                        fail(out, "PartitionValueList", entry.path("PartitionValueList"), "EntityNotFoundException");
                    }
                }
            }
            case "BatchDeletePartition" -> {
                for (JsonNode key : limited(in, "PartitionsToDelete", 25)) {
                    table.statistics()
                            .keySet()
                            .removeIf(name -> name.startsWith(key.path("Values").toString()));
                    if (partitions.remove(key.path("Values")) == null) {
                        fail(out, "PartitionValues", key.path("Values"), "EntityNotFoundException");
                    }
                }
            }
            case "GetColumnStatisticsForTable", "GetColumnStatisticsForPartition" ->
                limited(in, "ColumnNames", 100)
                        .forEach(
                                column -> Optional.ofNullable(table.statistics().get(owner + column.asText()))
                                        .ifPresent(out.withArrayProperty("ColumnStatisticsList")::add));
            case "UpdateColumnStatisticsForTable", "UpdateColumnStatisticsForPartition" ->
                limited(in, "ColumnStatisticsList", 25)
                        .forEach(column -> table.statistics()
                                .put(owner + column.path("ColumnName").asText(), column));
            case "DeleteColumnStatisticsForTable", "DeleteColumnStatisticsForPartition" ->
                table.statistics().remove(owner + in.path("ColumnName").asText());
            default -> throw new GlueError(400, "UnknownOperationException", action);
        }
    }

    private static Stream<JsonNode> select(StoredTable table, JsonNode in) {
        String expression = in.path("Expression").asText();
        int segments = in.at("/Segment/TotalSegments").asInt(1);
        if (expression.length() > 2048 || segments > 10 || in.path("MaxResults").asInt() > 1000) {
            throw GlueError.invalid("a limit is exceeded");
        }
        return table.partitions().values().stream()
                .filter(partition -> Math.floorMod(partition.path("Values").hashCode(), segments)
                        == in.at("/Segment/SegmentNumber").asInt())
                .filter(partition -> GlueExpression.matches(
                        expression, table.json().path("PartitionKeys"), partition.path("Values")));
    }

    private void update(ObjectNode in) {
        ObjectNode input = tableInput(in);
        ObjectNode table = find(database(in).tables(), input, "Name").json();
        int version = table.path("VersionId").asInt();
        if (in.path("VersionId").asInt(version) != version) {
            throw new GlueError(
                    400, "ConcurrentModificationException", "Update table failed due to concurrent modifications.");
        }
        table.retain("CreateTime").setAll(input.put("VersionId", String.valueOf(version + 1)));
    }

    private static ObjectNode tableInput(ObjectNode in) {
        ObjectNode input = in.withObjectProperty("TableInput");
        for (String name : List.of("/Name", "/Owner", "/StorageDescriptor/SerdeInfo/Name")) {
            if (input.at(name).asText("absent").isEmpty() && !input.at(name).isMissingNode()) {
                throw GlueError.invalid(name + " must have length greater than or equal to 1");
            }
        }
        if (input.at("/StorageDescriptor").has("SchemaReference")) {
            if (!input.at("/StorageDescriptor/Columns").isEmpty()) {
                throw GlueError.invalid(
                        "Both SchemaReference and Columns are populated, only one of them should be populated.");
            }
            // Every registered schema has this one column, which Glue lists beside the reference.
            input.withObjectProperty("StorageDescriptor")
                    .putArray("Columns")
                    .addObject()
                    .put("Name", "id")
                    .put("Type", "int");
        }
        return input;
    }

    private StoredDatabase database(JsonNode in) {
        return find(databases, in, "DatabaseName");
    }

    private static <T> T find(Map<String, T> objects, JsonNode in, String field) {
        T found = objects.get(in.path(field).asText());
        if (found == null) {
            throw new GlueError(400, "EntityNotFoundException", "Entity Not Found");
        }
        return found;
    }

    private static <T> void create(Map<String, T> objects, String name, T object) {
        if (objects.putIfAbsent(name, object) != null) {
            throw new GlueError(400, "AlreadyExistsException", "It already exists.");
        }
    }

    private static JsonNode limited(JsonNode in, String list, int limit) {
        if (in.path(list).size() > limit) {
            throw new GlueError(400, "ValidationException", list + " must have length less than or equal to " + limit);
        }
        return in.path(list);
    }

    private static void fail(ObjectNode out, String field, JsonNode values, String code) {
        ObjectNode error = out.withArrayProperty("Errors").addObject();
        error.set(field, values);
        error.putObject("ErrorDetail").put("ErrorCode", code).put("ErrorMessage", "failed");
    }

    private static void page(Stream<? extends JsonNode> items, JsonNode in, ObjectNode out, String list) {
        List<? extends JsonNode> all = items.toList();
        int from = Math.min(all.size(), in.path("NextToken").asInt());
        int to = Math.min(all.size(), from + PAGE);
        out.putArray(list).addAll(all.subList(from, to));
        if (to < all.size()) {
            out.put("NextToken", String.valueOf(to));
        }
    }
}
