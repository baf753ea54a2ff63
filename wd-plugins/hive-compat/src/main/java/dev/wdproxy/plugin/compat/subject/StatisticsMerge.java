package dev.wdproxy.plugin.compat.subject;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Tables;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.support.name.MarkedName;
import dev.wdproxy.support.table.StatisticsMerger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsResult;
import org.apache.hadoop.hive.metastore.api.SetPartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.set_aggr_stats_for_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * After an insert, Hive sends the statistics of the new rows, to be merged. It answers {@code min}, {@code max} and
 * {@code count} from the result. Hive 2 merges into outdated ones and calls them exact, and fails on dates. It takes 0
 * as the bound of a column of nulls. Hive 3.1 breaks down on any merge. So wd merges in their place.
 */
final class StatisticsMerge {
    private static final Pattern KEY = Pattern.compile("\"((?:[^\"\\\\]|\\\\.)*+)\"\\s*:");

    private StatisticsMerge() {}

    static Reply merge(Call call, Server server) throws TException {
        if (!Fields.request(call).uses("needMerge") || isOfOwnGeneration(call, server)) {
            return server.send(call);
        }
        SetPartitionsStatsRequest request =
                call.find(SetPartitionsStatsRequest.class).get(0);
        List<ColumnStatistics> merged = new ArrayList<>();
        for (ColumnStatistics added : request.getColStats()) {
            Set<String> exact = exactColumns(parametersOf(added.getStatsDesc(), call, server));
            added.getStatsObj().removeIf(column -> !exact.contains(Names.canonical(column.getColName())));
            if (added.getStatsObj().isEmpty()) {
                continue;
            }
            List<ColumnStatisticsObj> stored = stored(added, call, server);
            for (ColumnStatisticsObj column : added.getStatsObj()) {
                for (ColumnStatisticsObj old : stored) {
                    if (old.getColName().equalsIgnoreCase(column.getColName())) {
                        add(old, column, server);
                    }
                }
            }
            merged.add(added);
        }
        if (merged.isEmpty()) {
            return call.reply(true);
        }
        request.setColStats(merged);
        request.setNeedMerge(false);
        return server.send(call.withArguments(new set_aggr_stats_for_args(request)));
    }

    /** Such a client gets what it would without wd. Only Hive 4 names an engine, and only Hive 3 and 4 a catalog. */
    private static boolean isOfOwnGeneration(Call call, Server server) throws TException {
        return !Statistics.namesEngine(call)
                && server.has(Feature.HIVE_2_OPTIONS)
                && (server.has(Feature.CATALOGS) || !call.namesCatalog());
    }

    /** The columns in a mark such as <code>{"BASIC_STATS":"true","COLUMN_STATS":{"id":"true"}}</code>. */
    static Set<String> exactColumns(@Nullable Map<String, String> parameters) {
        return KEY.matcher(parameters == null ? "" : parameters.getOrDefault(Snapshots.EXACT, ""))
                .results()
                .map(key -> key.group(1).replaceAll("\\\\(.)", "$1"))
                .filter(key -> !key.equals("BASIC_STATS") && !key.equals("COLUMN_STATS"))
                .map(Names::canonical)
                .collect(Collectors.toSet());
    }

    private static @Nullable Map<String, String> parametersOf(ColumnStatisticsDesc owner, Call call, Server server)
            throws TException {
        String catalog = owner.getCatName();
        if (owner.isIsTblLevel()) {
            GetTableRequest request = Tables.request(catalog, owner.getDbName(), owner.getTableName());
            return server.ask(call, GetTableResult.class, "get_table_req", request)
                    .getTable()
                    .getParameters();
        }
        String database = MarkedName.format(catalog, owner.getDbName());
        return server.ask(
                        call,
                        Partition.class,
                        "get_partition_by_name",
                        database,
                        owner.getTableName(),
                        owner.getPartName())
                .getParameters();
    }

    /** They are asked for without an engine, to get them in the server's own forms. */
    private static List<ColumnStatisticsObj> stored(ColumnStatistics added, Call call, Server server)
            throws TException {
        ColumnStatisticsDesc owner = added.getStatsDesc();
        List<String> columns = added.getStatsObj().stream()
                .map(ColumnStatisticsObj::getColName)
                .toList();
        if (owner.isIsTblLevel()) {
            TableStatsRequest request = new TableStatsRequest(owner.getDbName(), owner.getTableName(), columns);
            request.setCatName(owner.getCatName());
            request.unsetEngine();
            return server.send(call, "get_table_statistics_req", request).find(ColumnStatisticsObj.class);
        }
        PartitionsStatsRequest request = new PartitionsStatsRequest(
                owner.getDbName(), owner.getTableName(), columns, List.of(owner.getPartName()));
        request.setCatName(owner.getCatName());
        request.unsetEngine();
        return server
                .ask(call, PartitionsStatsResult.class, "get_partitions_statistics_req", request)
                .getPartStats()
                .values()
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private static void add(ColumnStatisticsObj old, ColumnStatisticsObj column, Server server)
            throws CallRefusedException {
        column.setStatsData(StatisticsMerger.merge(column, old)
                .orElseThrow(() -> server.lacks(
                        "statistics of that kind to merge with for the column " + Names.quoted(column.getColName())))
                .getStatsData());
    }
}
