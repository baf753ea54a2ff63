package dev.wdproxy.testkit.fake.contract;

import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.AddDynamicPartitions;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchLockException;
import org.apache.hadoop.hive.metastore.api.NoSuchTxnException;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.TableValidWriteIds;
import org.apache.hadoop.hive.metastore.api.TxnAbortedException;
import org.apache.hadoop.hive.metastore.api.TxnInfo;
import org.apache.hadoop.hive.metastore.api.TxnOpenException;
import org.apache.hadoop.hive.metastore.api.TxnState;
import org.apache.hadoop.hive.metastore.api.TxnToWriteId;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Locks and transactions. */
interface TransactionContract extends Fixture {
    long NO_SUCH_ID = 999_999;

    private LockResponse lock(LockType type, @Nullable String table) throws TException {
        return client().lock(Samples.lock(type, db(), table));
    }

    private long begin() throws TException {
        return client().open_txns(new OpenTxnRequest(1, "alice", "localhost"))
                .getTxn_ids()
                .get(0);
    }

    private List<ShowLocksResponseElement> locks() throws TException {
        ShowLocksRequest request = new ShowLocksRequest();
        request.setDbname(db());
        return client().show_locks(request).getLocks();
    }

    @Test
    default void aWaitingLockIsGrantedWhenCheckedAfterAnyoneReleasesTheFirst() throws TException {
        LockResponse first = lock(LockType.EXCLUSIVE, "t");
        LockResponse second = lock(LockType.EXCLUSIVE, "t");
        assertThat(locks())
                .extracting(ShowLocksResponseElement::getLockid, ShowLocksResponseElement::getState)
                .containsExactlyInAnyOrder(
                        tuple(first.getLockid(), LockState.ACQUIRED), tuple(second.getLockid(), LockState.WAITING));
        try (Client other = Client.to(uri())) {
            other.unlock(new UnlockRequest(first.getLockid()));
        }
        assertThat(client().check_lock(new CheckLockRequest(second.getLockid())).getState())
                .isEqualTo(LockState.ACQUIRED);
    }

    @Test
    default void locksConflictByTypeAndScope() throws TException {
        assertThat(List.of(
                        lock(LockType.SHARED_READ, null),
                        lock(LockType.EXCLUSIVE, "a"),
                        lock(LockType.SHARED_READ, "b"),
                        lock(LockType.SHARED_WRITE, "b")))
                .extracting(LockResponse::getState)
                .containsOnly(LockState.ACQUIRED);
        assertThat(lock(LockType.SHARED_WRITE, "b").getState())
                .isEqualTo(since(V4_0_0) ? LockState.ACQUIRED : LockState.WAITING);
        assertThat(lock(LockType.SHARED_READ, "a").getState()).isEqualTo(LockState.WAITING);
        assertThat(lock(LockType.EXCLUSIVE, null).getState()).isEqualTo(LockState.WAITING);
    }

    @Test
    default void exclusiveWriteArrivesWithHive4() throws TException {
        if (since(V4_0_0)) {
            assertThat(lock(LockType.EXCL_WRITE, "t").getState()).isEqualTo(LockState.ACQUIRED);
        } else {
            failsWith(TApplicationException.PROTOCOL_ERROR, () -> lock(LockType.EXCL_WRITE, "t"));
        }
    }

    @Test
    default void anUnknownLockMayOnlyBeReleased() throws TException {
        client().unlock(new UnlockRequest(NO_SUCH_ID));
        fails(NoSuchLockException.class, () -> client().check_lock(new CheckLockRequest(NO_SUCH_ID)));
        HeartbeatRequest heartbeat = new HeartbeatRequest();
        heartbeat.setLockid(NO_SUCH_ID);
        fails(NoSuchLockException.class, () -> client().heartbeat(heartbeat));
    }

    @Test
    default void aTransactionHoldsItsLocksUntilItEnds() throws TException {
        LockRequest request = Samples.lock(LockType.SHARED_READ, db(), "t");
        request.setTxnid(begin());
        long id = client().lock(request).getLockid();
        fails(TxnOpenException.class, () -> client().unlock(new UnlockRequest(id)));
        client().commit_txn(new CommitTxnRequest(request.getTxnid()));
        assertThat(locks()).isEmpty();
    }

    @Test
    default void anAbortedTransactionCannotCommit() throws TException {
        long id = begin();
        client().abort_txn(new AbortTxnRequest(id));
        assertThat(client().get_open_txns_info().getOpen_txns())
                .extracting(TxnInfo::getId, TxnInfo::getState)
                .contains(tuple(id, TxnState.ABORTED));
        fails(TxnAbortedException.class, () -> client().commit_txn(new CommitTxnRequest(id)));
        fails(NoSuchTxnException.class, () -> client().commit_txn(new CommitTxnRequest(NO_SUCH_ID)));
    }

    @Test
    default void laterClientsCannotReadTheOpenTransactionsOfHive2() throws TException {
        long id = begin();
        if (since(V3_1)) {
            assertThat(client().get_open_txns().getOpen_txns()).contains(id);
        } else {
            assertThatThrownBy(client()::get_open_txns).hasMessageContaining("Required field 'open_txns'");
        }
    }

    @Test
    default void hive2CannotReadTheDynamicPartitionsOfLaterClients() throws TException {
        AddDynamicPartitions request = new AddDynamicPartitions(NO_SUCH_ID, 1, db(), "t", List.of("day=a"));
        if (since(V3_1)) {
            fails(NoSuchTxnException.class, () -> client().add_dynamic_partitions(request));
        } else {
            failsWith(TApplicationException.PROTOCOL_ERROR, () -> client().add_dynamic_partitions(request));
        }
    }

    @Test
    default void writeIdsCountPerTable() throws TException {
        AllocateTableWriteIdsRequest request = new AllocateTableWriteIdsRequest(db(), "t");
        long id = begin();
        request.setTxnIds(List.of(id));
        if (!since(V3_1)) {
            failsWith(TApplicationException.UNKNOWN_METHOD, () -> client().allocate_table_write_ids(request));
            return;
        }
        assertThat(client().allocate_table_write_ids(request).getTxnToWriteIds())
                .containsExactly(new TxnToWriteId(id, 1));
        GetValidWriteIdsRequest valid = new GetValidWriteIdsRequest(List.of(db() + ".t"));
        valid.setValidTxnList(id + ":" + id + ":" + id + ":");
        assertThat(client().get_valid_write_ids(valid).getTblValidWriteIds())
                .extracting(TableValidWriteIds::getFullTableName, TableValidWriteIds::getInvalidWriteIds)
                .containsExactly(tuple(db() + ".t", List.of(1L)));
    }
}
