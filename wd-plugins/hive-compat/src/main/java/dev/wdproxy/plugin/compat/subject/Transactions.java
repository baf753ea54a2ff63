package dev.wdproxy.plugin.compat.subject;

import static dev.wdproxy.plugin.compat.translation.Flat.flat;
import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static java.util.Objects.requireNonNull;

import dev.wdproxy.plugin.compat.translation.Fields;
import dev.wdproxy.plugin.compat.translation.Rules;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.RawStruct;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.support.table.TableParameters;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsInfoResponse;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsResponse;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TxnInfo;
import org.apache.hadoop.hive.metastore.api.TxnState;
import org.apache.hadoop.hive.metastore.api.TxnType;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TSet;
import org.apache.thrift.protocol.TType;

final class Transactions {
    private static final Set<Integer> TYPES_BEFORE_HIVE_4 =
            Set.of(TxnType.DEFAULT.getValue(), TxnType.READ_ONLY.getValue(), TxnType.REPL_CREATED.getValue());

    private Transactions() {}

    static void declare(Rules rules) {
        // Earlier versions do not know a transaction's type, so they list all, which hides nothing from a snapshot.
        rules.on("get_open_txns_req").whereMissing(flat("get_open_txns").leaving("excludeTxnTypes"));
        rules.on("get_open_txns").before(V3_1, (call, server) -> inBothForms(call, fromDetails(call, server)));
        rules.on("get_open_txns").since(V3_1, (call, server) -> inBothForms(call, server.send(call)));

        // With a policy, the id is one of another metastore's.
        rules.on("open_txns", "commit_txn", "abort_txn").refusingBefore(V3_1, "replPolicy");
        rules.on("commit_txn")
                .refusingWithout(Feature.TRANSACTION_TYPES, "writeEventInfos", "replLastIdInfo", "keyValue");
        rules.on("open_txns").without(Feature.TRANSACTION_TYPES, Transactions::ofKnownType);

        rules.on("get_latest_txnid_in_conflict").whereMissing(Transactions::noConflict);
        rules.on("add_dynamic_partitions").before(V3_1, Transactions::withoutWriteId);
        rules.on("add_dynamic_partitions").since(V3_1, Transactions::onlyWithWriteId);

        // Hive 4 requires the field. Hive 3 cannot tell, and a yes costs only a full rebuild.
        rules.on("get_materialization_invalidation_info").before(V4_0_0, (call, server) -> {
            Reply reply = server.send(call);
            Fields result = Fields.result(reply);
            return result.has("success") && !result.struct("success").has("sourceTablesCompacted")
                    ? result.struct("success")
                            .with("sourceTablesCompacted", true)
                            .asAnswerTo(call)
                    : reply;
        });
    }

    /** Hive 2's own answer does not say which transactions are aborted. */
    private static Reply fromDetails(Call call, Server server) throws TException {
        GetOpenTxnsInfoResponse details = server.ask(call, GetOpenTxnsInfoResponse.class, "get_open_txns_info");
        details.getOpen_txns().sort(Comparator.comparingLong(TxnInfo::getId));
        GetOpenTxnsResponse response = new GetOpenTxnsResponse();
        response.setTxn_high_water_mark(details.getTxn_high_water_mark());
        response.setOpen_txns(new ArrayList<>());
        BitSet aborted = new BitSet();
        for (TxnInfo transaction : details.getOpen_txns()) {
            if (transaction.getState() == TxnState.ABORTED) {
                aborted.set(response.getOpen_txnsSize());
            } else if (!response.isSetMin_open_txn()) {
                response.setMin_open_txn(transaction.getId());
            }
            response.addToOpen_txns(transaction.getId());
        }
        response.setAbortedBits(aborted.toByteArray());
        return call.reply(response);
    }

    /** Hive 2 reads the ids as a set and later versions as a list. Each skips the other's form. */
    private static Reply inBothForms(Call call, Reply reply) throws TException {
        Fields response = Fields.result(reply).struct("success");
        List<Long> ids = response.list("open_txns", Long.class);
        RawStruct both = response.raw().with(2, TType.SET, out -> {
            out.writeSetBegin(new TSet(TType.I64, ids.size()));
            for (long id : ids) {
                out.writeI64(id);
            }
            out.writeSetEnd();
        });
        return call.replyWith(both.blank().with(0, both));
    }

    private static Reply ofKnownType(Call call, Server server) throws TException {
        int type = Fields.request(call).get("txn_type", Integer.class).orElse(TxnType.DEFAULT.getValue());
        if (!TYPES_BEFORE_HIVE_4.contains(type)) {
            throw server.lacks("transactions of type " + Objects.toString(TxnType.findByValue(type), "" + type));
        }
        return server.send(call);
    }

    /**
     * Hive 4 asks whether another transaction has written the tables that this one locks exclusively. An earlier server
     * cannot tell, but none has if they are not transactional, or are only being created.
     */
    private static Reply noConflict(Call call, Server server) throws TException {
        ShowLocksRequest own = new ShowLocksRequest();
        own.setTxnid(Fields.arguments(call).get("txnId", Long.class).orElse(0L));
        for (ShowLocksResponseElement lock :
                server.send(call, "show_locks", own).find(ShowLocksResponseElement.class)) {
            if (lock.getType() == LockType.SHARED_READ || !lock.isSetTablename()) {
                continue;
            }
            try {
                Table table =
                        server.table(call, new Target(call.catalog(), lock.getDbname(), lock.getTablename(), false));
                if (TableParameters.isTransactional(table)) {
                    throw server.lacks("equivalent of get_latest_txnid_in_conflict for a transactional table");
                }
            } catch (NoSuchObjectException e) {
                // It is being created.
            }
        }
        return call.reply(0L);
    }

    /** Hive 3 put the write id second, and moved the other fields up by one. */
    private static Reply withoutWriteId(Call call, Server server) throws TException {
        Fields request = Fields.request(call);
        if (!request.has("writeid")) {
            return server.send(call);
        }
        Fields older = request.blank(requireNonNull(request.shape().olderForm()));
        for (Field field : older.shape().fields()) {
            older = older.with(field.name(), request.move(field.name()));
        }
        return server.send(older.asRequestOf(call));
    }

    private static Reply onlyWithWriteId(Call call, Server server) throws TException {
        if (Fields.request(call).raw().has(2, TType.STRING)) {
            throw new CallRefusedException(
                    server + ", whose transactional tables need the write ids that Hive 2 lacks");
        }
        return server.send(call);
    }
}
