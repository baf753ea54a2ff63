package dev.wdproxy.plugin.glue;

import dev.wdproxy.support.table.StatisticsMerger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.AggrStats;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsResult;
import org.apache.hadoop.hive.metastore.api.SetPartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsResult;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.delete_partition_column_statistics_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.delete_table_column_statistics_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_aggr_stats_for_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partition_column_statistics_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_statistics_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_column_statistics_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_statistics_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.set_aggr_stats_for_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.update_partition_column_statistics_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.update_table_column_statistics_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads, writes and deletes the statistics of columns. */
final class Statistics {
    private static final Logger LOG = LoggerFactory.getLogger(Statistics.class);
    private static final int MOST_TO_AGGREGATE = 100;

    private Statistics() {}

    static void declare(Methods methods) {
        methods.answer(get_table_statistics_req_args.class, (api, call) -> {
            TableStatsRequest request = Methods.required(call.getRequest(), "the request");
            return new TableStatsResult(new StoredStatistics(api, request.getDbName(), request.getTblName(), List.of())
                    .read(request.getColNames()));
        });
        methods.answer(
                get_partitions_statistics_req_args.class,
                (api, call) -> ofPartitions(api, Methods.required(call.getRequest(), "the request")));
        methods.answer(
                get_table_column_statistics_args.class,
                (api, call) -> ofColumn(api, call.getDb_name(), call.getTbl_name(), null, call.getCol_name()));
        methods.answer(
                get_partition_column_statistics_args.class,
                (api, call) -> ofColumn(
                        api,
                        call.getDb_name(),
                        call.getTbl_name(),
                        Methods.required(call.getPart_name(), "the partition"),
                        call.getCol_name()));
        methods.answer(
                update_table_column_statistics_args.class,
                (api, call) -> update(api, Methods.required(call.getStats_obj(), "the statistics")));
        methods.answer(
                update_partition_column_statistics_args.class,
                (api, call) -> update(api, Methods.required(call.getStats_obj(), "the statistics")));
        methods.answer(
                set_aggr_stats_for_args.class,
                (api, call) -> setAll(api, Methods.required(call.getRequest(), "the request")));
        methods.answer(
                get_aggr_stats_for_args.class,
                (api, call) -> aggregate(api, Methods.required(call.getRequest(), "the request")));
        methods.answer(
                delete_table_column_statistics_args.class,
                (api, call) -> delete(api, call.getDb_name(), call.getTbl_name(), null, call.getCol_name()));
        methods.answer(
                delete_partition_column_statistics_args.class,
                (api, call) -> delete(
                        api,
                        call.getDb_name(),
                        call.getTbl_name(),
                        Methods.required(call.getPart_name(), "the partition"),
                        call.getCol_name()));
    }

    /** The table itself, or one of its partitions. */
    private record Owner(Partitions partitions, List<String> values, Map<String, String> parameters) {
        static Owner of(Partitions partitions, @Nullable String name) throws TException {
            if (name == null) {
                return new Owner(partitions, List.of(), partitions.table().getParameters());
            }
            var stored = partitions.stored(partitions.valuesOf(name));
            return new Owner(partitions, stored.values(), stored.parameters());
        }

        static Owner of(Api api, ColumnStatisticsDesc of) throws TException {
            return of(
                    Partitions.of(api, of.getDbName(), of.getTableName()),
                    of.isIsTblLevel() ? null : Methods.required(of.getPartName(), "the partition"));
        }

        StoredStatistics stored() {
            return new StoredStatistics(partitions.api(), partitions.table(), values);
        }

        /** Says whether Hive may answer queries from these columns' statistics. */
        void mark(List<String> columns, boolean accurate) throws TException {
            Predicate<Map<String, String>> edit = now -> Accuracy.markColumns(now, columns, accurate);
            if (!edit.test(new HashMap<>(parameters))) {
                return;
            }
            if (values.isEmpty()) {
                TableWrites.editParameters(partitions.api(), partitions.table(), edit);
            } else {
                PartitionWrites.editParameters(partitions, List.of(values), edit);
            }
        }
    }

    /** Unmarks the columns that an alter drops or gives another type, and returns them. */
    static List<String> outdate(Map<String, String> parameters, StorageDescriptor old, StorageDescriptor next) {
        List<String> columns = new ArrayList<>(namesOf(old.getCols()));
        columns.removeAll(Set.copyOf(unchanged(old.getCols(), next.getCols())));
        boolean unused = Accuracy.markColumns(parameters, columns, false);
        return columns;
    }

    static List<String> unchanged(List<FieldSchema> old, @Nullable List<FieldSchema> next) {
        Map<String, String> types = new HashMap<>();
        ToGlue.orEmpty(next)
                .forEach(column -> types.put(ToGlue.lowerCase(column.getName()), ToGlue.lowerCase(column.getType())));
        return namesOf(old.stream()
                .filter(column ->
                        ToGlue.lowerCase(column.getType()).equals(types.get(ToGlue.lowerCase(column.getName()))))
                .toList());
    }

    private static List<String> namesOf(List<FieldSchema> columns) {
        return columns.stream()
                .map(column -> ToGlue.lowerCase(column.getName()))
                .toList();
    }

    private static List<String> columnsOf(List<ColumnStatisticsObj> statistics) {
        return statistics.stream()
                .map(column -> ToGlue.lowerCase(column.getColName()))
                .toList();
    }

    /** Each partition takes a request, and Hive plans as well without. */
    private static AggrStats aggregate(Api api, PartitionsStatsRequest request) throws TException {
        if (request.getPartNamesSize() > MOST_TO_AGGREGATE) {
            return new AggrStats(List.of(), 0);
        }
        Map<String, ColumnStatisticsObj> merged = new LinkedHashMap<>();
        long complete = 0;
        for (List<ColumnStatisticsObj> columns :
                ofPartitions(api, request).getPartStats().values()) {
            complete += columns.size() == request.getColNamesSize() ? 1 : 0;
            columns.forEach(column -> merged.merge(
                    column.getColName(),
                    column,
                    (one, other) -> StatisticsMerger.merge(one, other).orElse(one)));
        }
        return new AggrStats(List.copyOf(merged.values()), complete);
    }

    private static PartitionsStatsResult ofPartitions(Api api, PartitionsStatsRequest request) throws TException {
        Map<String, List<ColumnStatisticsObj>> byPartition = new HashMap<>();
        Partitions partitions = Partitions.of(api, request.getDbName(), request.getTblName());
        for (List<String> values : partitions.withNames(request.getPartNames()).values()) {
            List<ColumnStatisticsObj> found =
                    new StoredStatistics(api, partitions.table(), values).read(request.getColNames());
            if (!found.isEmpty()) {
                byPartition.putIfAbsent(PartitionNames.of(partitions.table(), values), found);
            }
        }
        return new PartitionsStatsResult(byPartition);
    }

    private static ColumnStatistics ofColumn(
            Api api, String database, String table, @Nullable String partition, @Nullable String column)
            throws TException {
        List<ColumnStatisticsObj> found = Owner.of(Partitions.of(api, database, table), partition)
                .stored()
                .read(List.of(Methods.required(column, "the column")));
        if (found.isEmpty()) {
            throw new NoSuchObjectException("There are no statistics for column " + column);
        }
        ColumnStatisticsDesc description = new ColumnStatisticsDesc(partition == null, database, table);
        description.setPartName(partition);
        return new ColumnStatistics(description, found);
    }

    private static boolean update(Api api, ColumnStatistics statistics) throws TException {
        replace(Owner.of(api, statistics.getStatsDesc()), statistics.getStatsObj());
        return true;
    }

    private static void replace(Owner owner, List<ColumnStatisticsObj> columns) throws TException {
        owner.stored().write(columns);
        try {
            owner.mark(columnsOf(columns), true);
        } catch (TException e) {
            LOG.warn("New statistics are in Glue, but not marked as accurate: {}", e.getMessage());
        }
    }

    /** Hive sends this after an insert has moved its rows in, so statistics that Glue does not take are only unmarked. */
    private static boolean setAll(Api api, SetPartitionsStatsRequest request) throws TException {
        boolean stored = true;
        for (ColumnStatistics statistics : request.getColStats()) {
            Owner owner = Owner.of(api, statistics.getStatsDesc());
            try {
                if (request.isNeedMerge()) {
                    merge(owner, statistics.getStatsObj());
                } else {
                    replace(owner, statistics.getStatsObj());
                }
            } catch (TException e) {
                LOG.warn("Glue did not take new statistics, so the old ones count as stale: {}", e.getMessage());
                owner.mark(columnsOf(statistics.getStatsObj()), false);
                stored = false;
            }
        }
        return stored;
    }

    /** These describe only the new rows, so the result is accurate only where the old statistics were marked so. */
    private static void merge(Owner owner, List<ColumnStatisticsObj> added) throws TException {
        Map<String, ColumnStatisticsObj> old = new HashMap<>();
        owner.stored().read(columnsOf(added)).forEach(column -> old.put(ToGlue.lowerCase(column.getColName()), column));
        List<ColumnStatisticsObj> merged = new ArrayList<>();
        List<String> mismatched = new ArrayList<>();
        for (ColumnStatisticsObj column : added) {
            String name = ToGlue.lowerCase(column.getColName());
            ColumnStatisticsObj before = old.get(name);
            if (before != null) {
                StatisticsMerger.merge(column, before).ifPresentOrElse(merged::add, () -> mismatched.add(name));
            } else {
                merged.add(column);
            }
        }
        owner.stored().write(merged);
        owner.mark(mismatched, false);
    }

    /** No column stands for all. */
    private static boolean delete(
            Api api, String database, String table, @Nullable String partition, @Nullable String column)
            throws TException {
        Owner owner = Owner.of(Partitions.of(api, database, table), partition);
        List<String> names = column != null
                ? List.of(ToGlue.lowerCase(column))
                : columnsOf(owner.stored()
                        .read(namesOf(owner.partitions().table().getSd().getCols())));
        // A marked column without statistics would be taken for an empty one.
        owner.mark(names, false);
        for (String name : names) {
            owner.stored().delete(name);
        }
        return true;
    }
}
