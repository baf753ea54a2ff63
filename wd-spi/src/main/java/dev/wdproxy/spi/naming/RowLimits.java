package dev.wdproxy.spi.naming;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Filter;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.Action;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hive.metastore.api.ExtendedTableInfo;
import org.apache.hadoop.hive.metastore.api.GetTablesExtRequest;
import org.apache.hadoop.hive.metastore.api.ShowCompactRequest;
import org.apache.hadoop.hive.metastore.api.ShowCompactResponseElement;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_names_by_filter_args;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;

/** Applies a listing's row limit after hidden rows are removed, so that they do not count towards it. */
final class RowLimits {
    private static final short NONE = -1;

    private RowLimits() {}

    static Reply applyLast(Call call, Mapper<Call, Reply> visibleRows) throws TException {
        Action action = call.operation().action();
        if (action != Action.LIST_TABLES && action != Action.SHOW_COMPACT) {
            return visibleRows.apply(call);
        }
        for (ShowCompactRequest request : call.find(ShowCompactRequest.class)) {
            if (request.getLimit() > 0) {
                return visibleRows
                        .apply(call.edit(ShowCompactRequest.class, ShowCompactRequest::unsetLimit))
                        .filter(ShowCompactResponseElement.class, first(request.getLimit()));
            }
        }
        for (GetTablesExtRequest request : call.find(GetTablesExtRequest.class)) {
            if (request.getLimit() > 0) {
                return visibleRows
                        .apply(call.edit(GetTablesExtRequest.class, all -> all.setLimit(NONE)))
                        .filter(ExtendedTableInfo.class, first(request.getLimit()));
            }
        }
        if (call.arguments() instanceof get_table_names_by_filter_args arguments && arguments.getMax_tables() > 0) {
            int limit = arguments.getMax_tables();
            short field = get_table_names_by_filter_args._Fields.MAX_TABLES.getThriftFieldId();
            Reply all = visibleRows.apply(
                    call.withArguments(call.operation(), call.raw().with(field, TType.I16, out -> out.writeI16(NONE))));
            return all.value() instanceof List<?> names && names.size() > limit
                    ? call.reply(names.subList(0, limit))
                    : all;
        }
        return visibleRows.apply(call);
    }

    private static <T> Filter<T> first(long limit) {
        AtomicLong seen = new AtomicLong();
        return row -> seen.incrementAndGet() <= limit;
    }
}
