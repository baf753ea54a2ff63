package dev.wdproxy.plugin.compat.expression;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.ExpressionFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByNamesRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionListComposingSpec;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.PartitionsByExprRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsByExprResult;
import org.apache.hadoop.hive.metastore.api.PartitionsSpecByExprResult;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Answers one read by expression, in the form that its method returns. */
final class Reads {
    private final Call call;
    private final Chain chain;
    private final PartitionsByExprRequest request;
    private final PartitionedTable table;
    private final PartitionedTable.Selection selection;

    Reads(Call call, Chain chain, PartitionsByExprRequest request) throws TException {
        this.call = call;
        this.chain = chain;
        this.request = request;
        table = new PartitionedTable(
                call,
                chain,
                new PartitionedTable.Location(request.getCatName(), request.getDbName(), request.getTblName()),
                request.getDefaultPartitionName());
        ByteBuffer expression = request.bufferForExpr();
        selection = table.select(
                ExpressionFormat.meansNoFilter(expression) ? PartitionFilter.EVERYTHING : table.filter(expression));
    }

    Reply names() throws TException {
        return call.reply(limited(Order.sort(selection.exactly(), request.getOrder(), table)));
    }

    Reply partitions() throws TException {
        return inBatches(PartitionsByExprResult::new);
    }

    Reply specs() throws TException {
        return inBatches((batch, unknown) ->
                new PartitionsSpecByExprResult(batch.isEmpty() ? List.of() : List.of(specOf(batch)), unknown));
    }

    /** One batch is decoded at a time. The others wait as the runtime's bytes, which spill to disk. */
    private Reply inBatches(BiFunction<List<Partition>, Boolean, Object> result) throws TException {
        boolean unknown = selection.doubt() != null;
        List<Reply> replies = new ArrayList<>();
        // A limit on a superset could cut off the very partitions that match.
        for (List<String> batch : PartitionedTable.batches(unknown ? selection.names() : limited(selection.names()))) {
            replies.add(call.reply(result.apply(fetch(batch), unknown)));
        }
        return replies.isEmpty()
                ? call.reply(result.apply(List.of(), unknown))
                : replies.get(0).append(replies.subList(1, replies.size()));
    }

    private List<Partition> fetch(List<String> batch) throws TException {
        if (isEmpty(request.getIncludeParamKeyPattern()) && isEmpty(request.getExcludeParamKeyPattern())) {
            return table.fetch(batch);
        }
        GetPartitionsByNamesRequest byNames =
                new GetPartitionsByNamesRequest(table.markedDatabase, request.getTblName());
        byNames.setNames(batch);
        byNames.setIncludeParamKeyPattern(request.getIncludeParamKeyPattern());
        byNames.setExcludeParamKeyPattern(request.getExcludeParamKeyPattern());
        return chain.client(call).get_partitions_by_names_req(byNames).getPartitions();
    }

    private List<String> limited(List<String> names) {
        int limit = request.getMaxParts();
        return limit >= 0 && limit < names.size() ? names.subList(0, limit) : names;
    }

    private PartitionSpec specOf(List<Partition> batch) {
        PartitionSpec spec = new PartitionSpec();
        spec.setCatName(batch.get(0).isSetCatName() ? batch.get(0).getCatName() : call.catalog());
        spec.setDbName(request.getDbName());
        spec.setTableName(request.getTblName());
        spec.setPartitionList(new PartitionListComposingSpec(batch));
        return spec;
    }

    private static boolean isEmpty(@Nullable String pattern) {
        return pattern == null || pattern.isEmpty();
    }
}
