package dev.wdproxy.runtime.chain;

import dev.wdproxy.spi.Call;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.abort_txn_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.abort_txns_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.check_lock_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.commit_txn_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.heartbeat_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.heartbeat_txn_range_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.unlock_args;
import org.apache.hadoop.hive.metastore.api.TxnType;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * The lock, or else the transactions, that a call names by id.
 *
 * @param numbers empty if it names none, or a range that is too long to enumerate
 */
record LockSubject(boolean isLock, List<Long> numbers) {
    private static final int LONGEST_RANGE = 1000;
    private static final LockSubject NONE = new LockSubject(false, List.of());

    static LockSubject of(Call call) throws TException {
        TBase<?, ?> arguments = call.arguments();
        if (arguments instanceof unlock_args unlock && unlock.isSetRqst()) {
            return lock(unlock.getRqst().getLockid());
        } else if (arguments instanceof check_lock_args check && check.isSetRqst()) {
            return lock(check.getRqst().getLockid());
        } else if (arguments instanceof heartbeat_args heartbeat && heartbeat.isSetIds()) {
            HeartbeatRequest ids = heartbeat.getIds();
            return ids.getLockid() != 0 ? lock(ids.getLockid()) : transaction(ids.getTxnid());
        } else if (arguments instanceof commit_txn_args commit && commit.isSetRqst()) {
            CommitTxnRequest request = commit.getRqst();
            return isReplayed(request.isSetReplPolicy(), request.getTxn_type())
                    ? NONE
                    : transaction(request.getTxnid());
        } else if (arguments instanceof abort_txn_args abort && abort.isSetRqst()) {
            AbortTxnRequest request = abort.getRqst();
            return isReplayed(request.isSetReplPolicy(), request.getTxn_type())
                    ? NONE
                    : transaction(request.getTxnid());
        } else if (arguments instanceof abort_txns_args aborts && aborts.isSetRqst()) {
            return new LockSubject(false, aborts.getRqst().getTxn_ids());
        } else if (arguments instanceof heartbeat_txn_range_args range && range.isSetTxns()) {
            return range(range.getTxns().getMin(), range.getTxns().getMax());
        }
        return NONE;
    }

    /** True if the id belongs to the source of a replication. Hive 3 goes by the policy, and Hive 4 by the type. */
    private static boolean isReplayed(boolean hasPolicy, @Nullable TxnType type) {
        return hasPolicy && type == TxnType.REPL_CREATED;
    }

    private static LockSubject lock(long id) {
        return new LockSubject(true, List.of(id));
    }

    private static LockSubject transaction(long id) {
        return id > 0 ? new LockSubject(false, List.of(id)) : NONE;
    }

    private static LockSubject range(long min, long max) {
        return min <= 0 || max < min || max - min >= LONGEST_RANGE
                ? NONE
                : new LockSubject(
                        false, LongStream.rangeClosed(min, max).boxed().toList());
    }
}
