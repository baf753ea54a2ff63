package dev.wdproxy.plugin.compat.subject;

import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.plugin.compat.translation.Rules;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.support.table.TableParameters;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsResponse;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsResponse;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.TableValidWriteIds;
import org.apache.thrift.TException;

/**
 * A write id on a change of metadata lets Hive 4 tell a reader whether a transactional table's statistics hold for its
 * snapshot. Earlier versions cannot tell. So writes go to them without it, and {@link ExactStatistics} sees to readers.
 */
final class Snapshots {
    static final String EXACT = "COLUMN_STATS_ACCURATE";

    private Snapshots() {}

    static void declare(Rules rules) {

        rules.on("get_valid_write_ids").whereMissing(Snapshots::ofPlainTables);
        rules.on("get_valid_write_ids").refusingWithout(Feature.TRANSACTION_TYPES, "writeId");
        rules.on("get_valid_write_ids").before(V4_0_0, Snapshots::asOfNow);
        rules.on("allocate_table_write_ids").refusingWithout(Feature.SOFT_DELETES, "reallocate");
        // Hive 4 sends these for every read and write of a transactional table. An earlier cleaner waits for open
        // transactions and locks instead, and the counts only choose how a materialized view is rebuilt.
        rules.on("add_write_ids_to_min_history", "update_transaction_statistics")
                .whereMissing((call, server) -> call.reply(null));
    }

    /** Whether the text is a transaction's or a write's id, rather than the 0 or -1 that stands for none. */
    static boolean isId(String text) {
        return !text.equals("0") && !text.startsWith("-");
    }

    /** Within a transaction, later clients ask about every table. One that isn't transactional has had no write id. */
    private static Reply ofPlainTables(Call call, Server server) throws TException {
        for (Target target : call.targets()) {
            try {
                if (TableParameters.isTransactional(server.table(call, target))) {
                    throw server.lacks("write ids for its transactional tables");
                }
            } catch (NoSuchObjectException e) {
                // Nor has one that does not exist.
            }
        }
        return call.reply(
                new GetValidWriteIdsResponse(Fields.request(call).list("fullTableNames", String.class).stream()
                        .map(table -> new TableValidWriteIds(table, 0, List.of(), ByteBuffer.allocate(0)))
                        .toList()));
    }

    /** Hive 3 requires the snapshot that Hive 4 takes by itself. It is written {@code highest:oldestOpen:open:aborted}. */
    private static Reply asOfNow(Call call, Server server) throws TException {
        Fields request = Fields.request(call);
        // Hive 2 is only being tried, and may have no tables for transactions.
        if (request.has("validTxnList") || !server.has(Feature.CATALOGS)) {
            return server.send(call);
        }
        GetOpenTxnsResponse now = server.ask(call, GetOpenTxnsResponse.class, "get_open_txns");
        BitSet isAborted = BitSet.valueOf(now.getAbortedBits());
        StringJoiner open = new StringJoiner(",");
        StringJoiner aborted = new StringJoiner(",");
        for (int i = 0; i < now.getOpen_txnsSize(); i++) {
            (isAborted.get(i) ? aborted : open).add(now.getOpen_txns().get(i).toString());
        }
        long oldestOpen = now.isSetMin_open_txn() ? now.getMin_open_txn() : Long.MAX_VALUE;
        String snapshot = now.getTxn_high_water_mark() + ":" + oldestOpen + ":" + open + ":" + aborted;
        return server.send(request.with("validTxnList", snapshot).asRequestOf(call));
    }
}
