package dev.wdproxy.testkit.fake.hive;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** A table and all that goes when it goes. */
final class StoredTable {
    /** The key in {@link #statistics} for the table's own. */
    static final String WHOLE_TABLE = "";

    /** By partition name. */
    final Map<String, Partition> partitions = new TreeMap<>();

    /** By partition name, then by column. */
    final Map<String, Map<String, ColumnStatisticsObj>> statistics = new HashMap<>();

    Table table;

    StoredTable(Table table) {
        this.table = table;
    }

    String nameOf(@Nullable List<String> values) throws MetaException {
        return PartitionNames.of(table.getPartitionKeys(), Names.orEmpty(values));
    }

    /** A client may give a name's keys in any order. */
    String canonical(String name) throws NoSuchObjectException, MetaException {
        Map<String, String> spec = PartitionNames.parse(name);
        List<String> values = new ArrayList<>();
        for (FieldSchema key : table.getPartitionKeys()) {
            if (!spec.containsKey(key.getName())) {
                throw new NoSuchObjectException("incomplete partition name - missing " + key.getName());
            }
            values.add(spec.get(key.getName()));
        }
        return nameOf(values);
    }

    Partition partition(String name) throws NoSuchObjectException {
        Partition partition = partitions.get(name);
        if (partition == null) {
            throw new NoSuchObjectException(
                    "partition values=" + PartitionNames.parse(name).values());
        }
        return partition;
    }

    /** The partitions that begin with these values, where an empty value matches any. */
    Map<String, Partition> startingWith(List<String> values) {
        return where(partition -> IntStream.range(0, values.size())
                .allMatch(i -> values.get(i).isEmpty()
                        || values.get(i).equals(partition.getValues().get(i))));
    }

    Map<String, Partition> where(Predicate<Partition> condition) {
        Map<String, Partition> found = new TreeMap<>(partitions);
        found.values().removeIf(condition.negate());
        return found;
    }

    void remove(String partition) {
        partitions.remove(partition);
        statistics.remove(partition);
    }
}
