package dev.wdproxy.testkit.fake.hive;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.api.AggrStats;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.DeleteColumnStatisticsRequest;
import org.apache.hadoop.hive.metastore.api.InvalidInputException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsResult;
import org.apache.hadoop.hive.metastore.api.SetPartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.SetPartitionsStatsResponse;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsResult;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Column statistics of tables and partitions. One set is kept, whatever the engine, and an update replaces. */
interface StatisticsCalls extends Calls {
    @Override
    default boolean update_table_column_statistics(ColumnStatistics statistics) throws TException {
        update(statistics, StoredTable.WHOLE_TABLE);
        return true;
    }

    @Override
    default boolean update_partition_column_statistics(ColumnStatistics statistics) throws TException {
        update(statistics, String.valueOf(statistics.getStatsDesc().getPartName()));
        return true;
    }

    @Override
    default SetPartitionsStatsResponse update_table_column_statistics_req(SetPartitionsStatsRequest request)
            throws TException {
        return new SetPartitionsStatsResponse(update_table_column_statistics(only(request)));
    }

    @Override
    default SetPartitionsStatsResponse update_partition_column_statistics_req(SetPartitionsStatsRequest request)
            throws TException {
        return new SetPartitionsStatsResponse(update_partition_column_statistics(only(request)));
    }

    private static ColumnStatistics only(SetPartitionsStatsRequest request) throws InvalidInputException {
        if (request.getColStatsSize() != 1) {
            throw new InvalidInputException("Only one stats object expected");
        }
        return request.getColStats().get(0);
    }

    @Override
    default boolean set_aggr_stats_for(SetPartitionsStatsRequest request) throws TException {
        for (ColumnStatistics statistics : request.getColStats()) {
            if (statistics.getStatsDesc().isIsTblLevel()) {
                update_table_column_statistics(statistics);
            } else {
                update_partition_column_statistics(statistics);
            }
        }
        return true;
    }

    private void update(ColumnStatistics statistics, String partition) throws TException {
        ColumnStatisticsDesc about = statistics.getStatsDesc();
        StoredTable stored = store().table(about.getCatName(), about.getDbName(), about.getTableName());
        if (!partition.equals(StoredTable.WHOLE_TABLE)) {
            stored.partition(partition);
        }
        for (ColumnStatisticsObj column : statistics.getStatsObj()) {
            if (stored.table.getSd().getCols().stream()
                    .noneMatch(field -> field.getName().equalsIgnoreCase(column.getColName()))) {
                throw new MetaException("Column " + column.getColName() + " doesn't exist in table "
                        + about.getTableName() + " in database " + about.getDbName());
            }
        }
        for (ColumnStatisticsObj column : statistics.getStatsObj()) {
            column.setColName(Names.normal(column.getColName()));
            columns(stored, partition).put(column.getColName(), column);
        }
    }

    @Override
    default @Nullable ColumnStatistics get_table_column_statistics(String database, String table, String column)
            throws TException {
        return ofColumn(store().table(database, table), StoredTable.WHOLE_TABLE, column);
    }

    @Override
    default @Nullable ColumnStatistics get_partition_column_statistics(
            String database, String table, String partition, String column) throws TException {
        return ofColumn(store().table(database, table), partition, column);
    }

    /** With no statistics the reply has no result. */
    private static @Nullable ColumnStatistics ofColumn(StoredTable stored, String partition, String column) {
        List<ColumnStatisticsObj> found = select(stored, partition, List.of(column));
        if (found.isEmpty()) {
            return null;
        }
        boolean wholeTable = partition.equals(StoredTable.WHOLE_TABLE);
        ColumnStatisticsDesc about =
                new ColumnStatisticsDesc(wholeTable, stored.table.getDbName(), stored.table.getTableName());
        about.setCatName(stored.table.getCatName());
        about.setPartName(wholeTable ? null : partition);
        return new ColumnStatistics(about, found);
    }

    @Override
    default TableStatsResult get_table_statistics_req(TableStatsRequest request) throws TException {
        StoredTable stored = store().table(request.getCatName(), request.getDbName(), request.getTblName());
        return new TableStatsResult(select(stored, StoredTable.WHOLE_TABLE, request.getColNames()));
    }

    @Override
    default PartitionsStatsResult get_partitions_statistics_req(PartitionsStatsRequest request) throws TException {
        StoredTable stored = store().table(request.getCatName(), request.getDbName(), request.getTblName());
        Map<String, List<ColumnStatisticsObj>> found = new TreeMap<>();
        request.getPartNames().forEach(name -> found.put(name, select(stored, name, request.getColNames())));
        found.values().removeIf(List::isEmpty);
        return new PartitionsStatsResult(found);
    }

    @Override
    default AggrStats get_aggr_stats_for(PartitionsStatsRequest request) throws TException {
        Collection<List<ColumnStatisticsObj>> partitions =
                get_partitions_statistics_req(request).getPartStats().values();
        Map<String, ColumnStatisticsObj> merged = new TreeMap<>();
        for (List<ColumnStatisticsObj> columns : partitions) {
            columns.forEach(column -> merged.merge(column.getColName(), column, StatisticsMerge::of));
        }
        return new AggrStats(
                List.copyOf(merged.values()),
                partitions.stream()
                        .filter(columns -> columns.size() == request.getColNamesSize())
                        .count());
    }

    @Override
    default boolean delete_table_column_statistics(String database, String table, String column, String engine)
            throws TException {
        return delete_partition_column_statistics(database, table, StoredTable.WHOLE_TABLE, column, engine);
    }

    @Override
    default boolean delete_partition_column_statistics(
            String database, String table, String partition, String column, String engine) throws TException {
        if (!delete(store().table(database, table), partition, column == null ? List.of() : List.of(column))
                && column != null) {
            throw new NoSuchObjectException(
                    "Column stats doesn't exist for db=" + database + " table=" + table + " col=" + column);
        }
        return true;
    }

    @Override
    default boolean delete_column_statistics_req(DeleteColumnStatisticsRequest request) throws TException {
        StoredTable stored = store().table(request.getCat_name(), request.getDb_name(), request.getTbl_name());
        Collection<String> partitions = request.isTableLevel() || stored.table.getPartitionKeysSize() == 0
                ? List.of(StoredTable.WHOLE_TABLE)
                : request.getPart_namesSize() == 0 ? stored.partitions.keySet() : request.getPart_names();
        partitions.forEach(partition -> delete(stored, partition, Names.orEmpty(request.getCol_names())));
        return true;
    }

    /** No names mean all columns. Returns whether there were any such statistics. */
    private static boolean delete(StoredTable stored, String partition, List<String> names) {
        return columns(stored, partition)
                .keySet()
                .removeIf(column -> names.isEmpty() || names.stream().anyMatch(column::equalsIgnoreCase));
    }

    private static List<ColumnStatisticsObj> select(StoredTable stored, String partition, List<String> names) {
        return columns(stored, partition).values().stream()
                .filter(column -> names.stream().anyMatch(column.getColName()::equalsIgnoreCase))
                .toList();
    }

    private static Map<String, ColumnStatisticsObj> columns(StoredTable stored, String partition) {
        return stored.statistics.computeIfAbsent(partition, key -> new TreeMap<>());
    }
}
