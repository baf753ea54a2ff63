package dev.wdproxy.plugin.compat.subject;

import static dev.wdproxy.plugin.compat.translation.Flat.flat;
import static dev.wdproxy.spi.operation.HiveVersion.V3_1;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.plugin.compat.translation.Flat;
import dev.wdproxy.plugin.compat.translation.Rules;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.spi.partition.PartitionKey;
import dev.wdproxy.spi.partition.PartitionName;
import dev.wdproxy.support.table.TableParameters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionFilterMode;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsResult;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Reads that carry a partition expression are in the package {@code expression}. */
final class PartitionReads {
    /** They let a server leave out parts of each partition. An older one sends it whole. */
    private static final String[] SLIMMING = {
        "skipColumnSchemaForPartition", "includeParamKeyPattern", "excludeParamKeyPattern"
    };

    /** See {@link Snapshots}. The table's id only keys Hive 4's caches. */
    private static final String[] SNAPSHOT = {"validWriteIdList", "id"};

    private PartitionReads() {}

    static void declare(Rules rules) {
        rules.on("get_partition_req")
                .whereMissing(
                        flat("get_partition", "dbName", "tblName", "partVals").leaving(SNAPSHOT));
        rules.on("get_partitions_req")
                .whereMissing(flat("get_partitions", "dbName", "tblName", "maxParts")
                        .leaving(SNAPSHOT)
                        .leaving(SLIMMING));
        rules.on("get_partitions_by_filter_req")
                .whereMissing(flat("get_partitions_by_filter", "dbName", "tblName", "filter", "maxParts")
                        .leaving(SLIMMING));
        rules.on("get_partitions_by_names_req").whereMissing(PartitionReads::byNames);
        rules.on("get_partitions_ps_with_auth_req").whereMissing(PartitionReads::withPrivileges);
        rules.on("get_partitions_with_specs").whereMissing(PartitionReads::asSpecs);

        rules.on("get_partition_names").before(V3_1, PartitionReads::withTheErrorInItsSlot);
        rules.on("fetch_partition_names_req")
                .whereMissing(flat("get_partition_names", "dbName", "tblName", "maxParts")
                        .leaving(SNAPSHOT)
                        .leaving(SLIMMING));
        rules.on("get_partition_names_ps_req").whereMissing((call, server) -> {
            Flat flat = selectsAll(Fields.request(call), "partValues")
                    ? flat("get_partition_names", "dbName", "tblName", "maxParts")
                            .leaving("partValues")
                    : flat("get_partition_names_ps", "dbName", "tblName", "partValues", "maxParts");
            return flat.leaving(SNAPSHOT).apply(call, server);
        });
    }

    private static Reply byNames(Call call, Server server) throws TException {
        Reply reply = flat("get_partitions_by_names", "db_name", "tbl_name", "names")
                .refusing("getFileMetadata")
                .leaving("get_col_stats", "engine", "processorCapabilities", "processorIdentifier")
                .leaving(SNAPSHOT)
                .leaving(SLIMMING)
                .apply(call, server);
        return Fields.request(call).uses("get_col_stats") ? withColumnStatistics(reply, call, server) : reply;
    }

    /** Only exact ones, as in Hive 4: whoever stores them with a copy of the partition marks them as such. */
    private static Reply withColumnStatistics(Reply reply, Call call, Server server) throws TException {
        Fields asked = Fields.request(call);
        Table table = server.table(call);
        List<PartitionKey> keys = IntStream.range(0, table.getPartitionKeysSize())
                .mapToObj(
                        index -> PartitionKey.of(index, table.getPartitionKeys().get(index)))
                .toList();
        Map<List<@Nullable String>, String> names = new HashMap<>();
        for (String name : asked.list("names", String.class)) {
            names.put(keys.stream().map(new PartitionName(name, keys, "")::text).toList(), name);
        }
        return reply.edit(Partition.class, partition -> {
            String name = names.get(partition.getValues());
            List<String> columns = List.copyOf(StatisticsMerge.exactColumns(partition.getParameters()));
            if (name == null || columns.isEmpty()) {
                return;
            }
            PartitionsStatsRequest request =
                    new PartitionsStatsRequest(table.getDbName(), table.getTableName(), columns, List.of(name));
            request.setCatName(table.getCatName());
            request.setEngine(asked.get("engine", String.class).orElse("hive"));
            List<ColumnStatisticsObj> found = server.ask(
                            call, PartitionsStatsResult.class, "get_partitions_statistics_req", request)
                    .getPartStats()
                    .get(name);
            if (found != null && !found.isEmpty()) {
                ColumnStatisticsDesc owner = new ColumnStatisticsDesc(false, table.getDbName(), table.getTableName());
                owner.setCatName(table.isSetCatName() ? table.getCatName() : call.catalog());
                owner.setPartName(name);
                partition.setColStats(new ColumnStatistics(owner, found));
            }
        });
    }

    /** Hive 4 takes no values to mean all partitions, where earlier versions fail. */
    private static boolean selectsAll(Fields request, String values) throws TException {
        return request.list(values, String.class).stream().allMatch(String::isEmpty);
    }

    private static Reply withPrivileges(Call call, Server server) throws TException {
        Fields request = Fields.request(call);
        Flat flat;
        if (request.has("partNames")) {
            if (request.has("userName") && TableParameters.isTrue(server.table(call), "PARTITION_LEVEL_PRIVILEGE")) {
                throw server.lacks("way to read partitions by name together with their privileges");
            }
            flat = flat("get_partitions_by_names", "dbName", "tblName", "partNames")
                    .leaving("partVals", "maxParts", "userName", "groupNames");
        } else if (selectsAll(request, "partVals")) {
            flat = flat("get_partitions_with_auth", "dbName", "tblName", "maxParts", "userName", "groupNames")
                    .leaving("partVals", "partNames");
        } else {
            flat = flat(
                            "get_partitions_ps_with_auth",
                            "dbName",
                            "tblName",
                            "partVals",
                            "maxParts",
                            "userName",
                            "groupNames")
                    .leaving("partNames");
        }
        return flat.leaving(SNAPSHOT).leaving(SLIMMING).apply(call, server);
    }

    /** Whole partitions in one list, which holds whatever the projection asks for. */
    private static Reply asSpecs(Call call, Server server) throws TException {
        Fields request = Fields.request(call);
        Target table = Server.subjectOf(call);
        Fields found = Fields.result(filtered(request, call, server));
        if (!found.uses("success")) {
            return call.emptyListing();
        }
        Fields spec = request.blank(Shape.of(PartitionSpec.class));
        spec = spec.with("catName", Server.namedCatalog(call))
                .with("dbName", table.database())
                .with("tableName", table.table())
                .with("partitionList", spec.struct("partitionList").with("partitions", found.move("success")));
        RawStruct blank = request.raw().blank();
        return call.replyWith(blank.with(0, blank.withList(1, List.of(spec.raw()))));
    }

    private static Reply filtered(Fields request, Call call, Server server) throws TException {
        String database = request.markedDatabase("dbName");
        String table = request.text("tblName");
        Fields filter = request.struct("filterSpec");
        if (!filter.has("filterMode")) {
            return server.send(call, "get_partitions", database, table, -1);
        }
        int number = filter.get("filterMode", Integer.class).orElseThrow();
        PartitionFilterMode mode = PartitionFilterMode.findByValue(number);
        if (mode == null) {
            throw server.lacks("partition filter mode " + number);
        }
        List<String> terms = filter.list("filters", String.class);
        return switch (mode) {
            case BY_NAMES -> server.send(call, "get_partitions_by_names", database, table, terms);
            case BY_VALUES -> server.send(call, "get_partitions_ps", database, table, terms, -1);
            case BY_EXPR ->
                server.send(
                        call,
                        "get_partitions_by_filter",
                        database,
                        table,
                        "(" + String.join(") AND (", terms) + ")",
                        -1);
        };
    }

    /**
     * Hive 2 sends a MetaException where later clients read "not found". Those name a catalog or use a newer method; any
     * other client may be of Hive 2, and would not find the error in any other place.
     */
    private static Reply withTheErrorInItsSlot(Call call, Server server) throws TException {
        try {
            return server.send(call);
        } catch (NoSuchObjectException e) {
            if ((server.isStandIn(call) || Server.namedCatalog(call) != null)
                    && call.catalog().equals(Target.DEFAULT_CATALOG)) {
                throw new MetaException(e.getMessage());
            }
            throw e;
        }
    }
}
