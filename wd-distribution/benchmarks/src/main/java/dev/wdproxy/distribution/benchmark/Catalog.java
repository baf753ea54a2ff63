package dev.wdproxy.distribution.benchmark;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.PartitionSpecWithSharedSD;
import org.apache.hadoop.hive.metastore.api.PartitionWithoutSD;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** What the backend holds. The backend answers from it, and the client checks replies against it. */
final class Catalog {
    static final String DATABASE = "sales";
    static final String TABLE = "orders";
    static final String LARGE_VIEW = "large_view";

    private static final int CREATED = 1_700_000_000;
    private static final String LOCATION = "s3a://warehouse/sales.db/orders";
    private static final List<FieldSchema> COLUMNS = IntStream.range(0, 20)
            .mapToObj(i -> new FieldSchema("column_" + i, i % 2 == 0 ? "bigint" : "string", "Comment " + i))
            .toList();
    // Unlike Map.of, this has the same order in every JVM, and so the same bytes.
    private static final Map<String, String> PARAMETERS = ImmutableMap.of(
            "numFiles", "12", "totalSize", "734003200", "transient_lastDdlTime", String.valueOf(CREATED));
    private static final SerDeInfo SERDE = new SerDeInfo(
            TABLE, "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe", Map.of("serialization.format", "1"));

    private Catalog() {}

    /** The table as it looks where its database has this name. Locations never change. */
    static Table table(String database) {
        Table table = new Table();
        table.setDbName(database);
        table.setTableName(TABLE);
        table.setOwner("alice");
        table.setCreateTime(CREATED);
        table.setTableType("EXTERNAL_TABLE");
        table.setSd(storage(LOCATION));
        table.setPartitionKeys(List.of(new FieldSchema("batch", "string", null)));
        table.setParameters(PARAMETERS);
        return table;
    }

    /** A view of 5 MB and 480,000 tokens, which names its database in each column. */
    static Table largeView(String database) {
        String text = IntStream.range(0, 80_000)
                .mapToObj(i ->
                        "`%s`.`orders`.`a_column_that_a_program_has_named_for_us_%s`".formatted(database, value(i)))
                .collect(Collectors.joining(",", "SELECT ", " FROM `" + database + "`.`orders`"));
        Table view = table(database);
        view.setTableName(LARGE_VIEW);
        view.setTableType("VIRTUAL_VIEW");
        view.setViewOriginalText(text);
        view.setViewExpandedText(text);
        return view;
    }

    /** So many partitions in one spec, as Hive 4 sends those that share their storage. */
    static PartitionSpec spec(int count) {
        PartitionSpec spec = new PartitionSpec(DATABASE, PartitionBytes.table(count), LOCATION);
        spec.setSharedSDPartitionSpec(new PartitionSpecWithSharedSD(
                IntStream.range(0, count)
                        .mapToObj(i ->
                                new PartitionWithoutSD(List.of(value(i)), CREATED, 0, "/batch=" + value(i), PARAMETERS))
                        .toList(),
                storage(LOCATION)));
        return spec;
    }

    /** For a backend that lists many. */
    static String moreDatabase(int index) {
        return "team_" + value(index) + "_data";
    }

    /** Every partition's value has seven digits. */
    static String value(int index) {
        return String.valueOf(1_000_000 + index);
    }

    static int index(String value) {
        return Integer.parseInt(value) - 1_000_000;
    }

    static Partition partition(String database, String table, int index) {
        String value = value(index);
        return new Partition(
                List.of(value), database, table, CREATED, 0, storage(LOCATION + "/batch=" + value), PARAMETERS);
    }

    private static StorageDescriptor storage(String location) {
        return new StorageDescriptor(
                COLUMNS,
                location,
                "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
                "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
                false,
                -1,
                SERDE,
                List.of(),
                List.of(),
                Map.of());
    }
}
