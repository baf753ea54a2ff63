package dev.wdproxy.plugin.resolver;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsResponse;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableValidWriteIds;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;

/**
 * Within a transaction, Hive 4 asks for the write ids of every table that it reads. One that is not transactional has
 * none in any snapshot, so wd can answer without showing the primary's snapshot to another metastore.
 */
final class ForeignWriteIds {
    private ForeignWriteIds() {}

    static Reply answer(Call call, Member owner, Chain chain) throws TException {
        Iface metastore = chain.client(call.to(owner.metastore).authoritative());
        for (Target target : call.targets()) {
            GetTableRequest request =
                    new GetTableRequest(owner.ownName(target.database()).orElseThrow(), target.table());
            if (isTransactional(request, metastore)) {
                throw new CallRefusedException("transactions live on the primary, so this one cannot read "
                        + Names.quoted(target.database() + "." + target.table())
                        + ", a transactional table of metastore " + owner);
            }
        }
        return call.reply(new GetValidWriteIdsResponse(call.find(GetValidWriteIdsRequest.class).stream()
                .flatMap(request -> request.getFullTableNames().stream())
                .map(table -> new TableValidWriteIds(table, 0, List.of(), ByteBuffer.allocate(0)))
                .toList()));
    }

    private static boolean isTransactional(GetTableRequest request, Iface metastore) throws TException {
        try {
            Table table = metastore.get_table_req(request).getTable();
            return table.isSetParameters()
                    && Boolean.parseBoolean(table.getParameters().get("transactional"));
        } catch (NoSuchObjectException e) {
            return false;
        }
    }
}
