package dev.wdproxy.testkit.fake.hive;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.AbortTxnsRequest;
import org.apache.hadoop.hive.metastore.api.AddDynamicPartitions;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsResponse;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsInfoResponse;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsRequest;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsResponse;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsResponse;
import org.apache.hadoop.hive.metastore.api.HeartbeatTxnRangeRequest;
import org.apache.hadoop.hive.metastore.api.HeartbeatTxnRangeResponse;
import org.apache.hadoop.hive.metastore.api.MaxAllocatedTableWriteIdRequest;
import org.apache.hadoop.hive.metastore.api.MaxAllocatedTableWriteIdResponse;
import org.apache.hadoop.hive.metastore.api.NoSuchTxnException;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.OpenTxnsResponse;
import org.apache.hadoop.hive.metastore.api.TableValidWriteIds;
import org.apache.hadoop.hive.metastore.api.TxnInfo;
import org.apache.hadoop.hive.metastore.api.TxnState;
import org.apache.hadoop.hive.metastore.api.TxnToWriteId;
import org.apache.thrift.TException;

/** Transactions, and the write ids that they take. */
interface TransactionCalls extends Calls {
    private Transactions transactions() {
        return store().transactions;
    }

    @Override
    default OpenTxnsResponse open_txns(OpenTxnRequest request) {
        List<Long> ids = new ArrayList<>();
        for (int i = 0; i < request.getNum_txns(); i++) {
            long id = ++transactions().lastTransaction;
            transactions().unfinished.put(id, new TxnInfo(id, TxnState.OPEN, request.getUser(), request.getHostname()));
            ids.add(id);
        }
        store().events.transaction("OPEN_TXN", "txnIds", ids);
        return new OpenTxnsResponse(ids);
    }

    @Override
    default void commit_txn(CommitTxnRequest request) throws TException {
        if (store().isHive4() && transactions().isCommitted(request.getTxnid())) {
            return;
        }
        transactions().open(request.getTxnid());
        transactions().unfinished.remove(request.getTxnid());
        store().events.transaction("COMMIT_TXN", "txnid", request.getTxnid());
        transactions().releaseLocksOf(request.getTxnid());
    }

    @Override
    default void abort_txn(AbortTxnRequest request) throws TException {
        if (!transactions().unfinished.containsKey(request.getTxnid())) {
            throw new NoSuchTxnException("No such transaction txnid:" + request.getTxnid());
        }
        abort_txns(new AbortTxnsRequest(List.of(request.getTxnid())));
    }

    @Override
    default void abort_txns(AbortTxnsRequest request) {
        for (long id : request.getTxn_ids()) {
            TxnInfo transaction = transactions().unfinished.get(id);
            if (transaction != null) {
                transaction.setState(TxnState.ABORTED);
                store().events.transaction("ABORT_TXN", "txnid", id);
                transactions().releaseLocksOf(id);
            }
        }
    }

    @Override
    default HeartbeatTxnRangeResponse heartbeat_txn_range(HeartbeatTxnRangeRequest request) {
        HeartbeatTxnRangeResponse response = new HeartbeatTxnRangeResponse(new TreeSet<>(), new TreeSet<>());
        for (long id = request.getMin(); id <= request.getMax(); id++) {
            if (!transactions().unfinished.containsKey(id)) {
                response.addToNosuch(id);
            } else if (isAborted(id)) {
                response.addToAborted(id);
            }
        }
        return response;
    }

    @Override
    default GetOpenTxnsResponse get_open_txns() {
        List<Long> ids = List.copyOf(transactions().unfinished.keySet());
        GetOpenTxnsResponse response = new GetOpenTxnsResponse(transactions().lastTransaction, ids, abortedBits(ids));
        ids.stream().filter(id -> !isAborted(id)).findFirst().ifPresent(response::setMin_open_txn);
        return response;
    }

    @Override
    default GetOpenTxnsResponse get_open_txns_req(GetOpenTxnsRequest request) {
        return get_open_txns();
    }

    @Override
    default GetOpenTxnsInfoResponse get_open_txns_info() {
        return new GetOpenTxnsInfoResponse(
                transactions().lastTransaction,
                List.copyOf(transactions().unfinished.values()));
    }

    @Override
    default AllocateTableWriteIdsResponse allocate_table_write_ids(AllocateTableWriteIdsRequest request)
            throws TException {
        List<Long> transactions = Names.orEmpty(request.getTxnIds());
        for (long id : transactions) {
            transactions().open(id);
        }
        Map<Long, Long> ids = writeIds(request.getDbName() + "." + request.getTableName());
        transactions.forEach(id -> ids.putIfAbsent(id, ids.size() + 1L));
        return new AllocateTableWriteIdsResponse(transactions.stream()
                .map(id -> new TxnToWriteId(id, requireNonNull(ids.get(id))))
                .toList());
    }

    @Override
    default MaxAllocatedTableWriteIdResponse get_max_allocated_table_write_id(MaxAllocatedTableWriteIdRequest request) {
        return new MaxAllocatedTableWriteIdResponse(
                writeIds(request.getDbName() + "." + request.getTableName()).size());
    }

    /** Answers for the present, whatever snapshot the request names. */
    @Override
    default GetValidWriteIdsResponse get_valid_write_ids(GetValidWriteIdsRequest request) {
        return new GetValidWriteIdsResponse(
                request.getFullTableNames().stream().map(this::validWriteIds).toList());
    }

    private TableValidWriteIds validWriteIds(String table) {
        Map<Long, Long> ids = writeIds(table);
        List<Long> writers = ids.keySet().stream()
                .filter(transactions().unfinished::containsKey)
                .toList();
        TableValidWriteIds valid = new TableValidWriteIds(
                table, ids.size(), writers.stream().map(ids::get).toList(), abortedBits(writers));
        writers.stream().filter(id -> !isAborted(id)).findFirst().map(ids::get).ifPresent(valid::setMinOpenWriteId);
        return valid;
    }

    @Override
    default void add_dynamic_partitions(AddDynamicPartitions request) throws TException {
        transactions().open(request.getTxnid());
    }

    private Map<Long, Long> writeIds(String table) {
        return transactions().writeIds.computeIfAbsent(Names.normal(table), key -> new LinkedHashMap<>());
    }

    private boolean isAborted(long id) {
        TxnInfo transaction = transactions().unfinished.get(id);
        return transaction != null && transaction.getState() == TxnState.ABORTED;
    }

    private ByteBuffer abortedBits(List<Long> transactions) {
        BitSet bits = new BitSet();
        IntStream.range(0, transactions.size())
                .filter(i -> isAborted(transactions.get(i)))
                .forEach(bits::set);
        return ByteBuffer.wrap(bits.toByteArray());
    }
}
