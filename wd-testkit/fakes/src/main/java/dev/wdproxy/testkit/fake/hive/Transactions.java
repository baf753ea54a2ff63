package dev.wdproxy.testkit.fake.hive;

import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;

import dev.wdproxy.spi.operation.HiveVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchLockException;
import org.apache.hadoop.hive.metastore.api.NoSuchTxnException;
import org.apache.hadoop.hive.metastore.api.TxnAbortedException;
import org.apache.hadoop.hive.metastore.api.TxnInfo;
import org.apache.hadoop.hive.metastore.api.TxnState;
import org.apache.thrift.TException;

/** Locks and transactions. Ids count from 1, and nothing times out. */
final class Transactions {
    /** A lock request, which is granted whole or not at all. */
    static final class Lock {
        final long id;
        final LockRequest request;
        LockState state = LockState.WAITING;

        Lock(long id, LockRequest request) {
            this.id = id;
            this.request = request;
        }
    }

    final Map<Long, Lock> locks = new TreeMap<>();

    /** Open and aborted transactions. */
    final Map<Long, TxnInfo> unfinished = new TreeMap<>();

    /** By {@code db.table}, then by transaction. */
    final Map<String, Map<Long, Long>> writeIds = new HashMap<>();

    long lastTransaction;
    private long lastLock;
    private final HiveVersion version;

    Transactions(HiveVersion version) {
        this.version = version;
    }

    LockResponse lock(LockRequest request) throws TException {
        if (request.getTxnid() > 0) {
            open(request.getTxnid());
        }
        for (LockComponent component : request.getComponent()) {
            component.setDbname(Names.normal(component.getDbname()));
            if (component.isSetTablename()) {
                component.setTablename(Names.normal(component.getTablename()));
            }
        }
        Lock lock = new Lock(++lastLock, request);
        locks.put(lock.id, lock);
        return check(lock.id);
    }

    /** Grants the lock unless an earlier request, granted or not, is in its way. */
    LockResponse check(long id) throws NoSuchLockException {
        Lock lock = find(id);
        if (locks.values().stream().noneMatch(other -> other.id < id && blocks(other.request, lock.request))) {
            lock.state = LockState.ACQUIRED;
        }
        return new LockResponse(id, lock.state);
    }

    Lock find(long id) throws NoSuchLockException {
        Lock lock = locks.get(id);
        if (lock == null) {
            throw new NoSuchLockException("No such lock lockid:" + id);
        }
        return lock;
    }

    TxnInfo open(long id) throws TException {
        TxnInfo transaction = unfinished.get(id);
        if (transaction == null) {
            throw new NoSuchTxnException("No such transaction txnid:" + id);
        }
        if (transaction.getState() == TxnState.ABORTED) {
            throw new TxnAbortedException("Transaction txnid:" + id + " already aborted");
        }
        return transaction;
    }

    boolean isCommitted(long id) {
        return id > 0 && id <= lastTransaction && !unfinished.containsKey(id);
    }

    void releaseLocksOf(long transaction) {
        locks.values().removeIf(lock -> lock.request.getTxnid() == transaction);
    }

    private boolean blocks(LockRequest earlier, LockRequest later) {
        if (later.getTxnid() > 0 && later.getTxnid() == earlier.getTxnid()) {
            return false;
        }
        return earlier.getComponent().stream()
                .anyMatch(held -> later.getComponent().stream().anyMatch(wanted -> conflict(held, wanted)));
    }

    private boolean conflict(LockComponent a, LockComponent b) {
        LockComponent wide = path(a).size() <= path(b).size() ? a : b;
        List<String> widePath = path(wide);
        List<String> narrowPath = path(path(a).size() <= path(b).size() ? b : a);
        if (!narrowPath.subList(0, widePath.size()).equals(widePath)) {
            return false;
        }
        // Reading a database doesn't keep others from changing what is in it.
        if (widePath.size() == 1 && narrowPath.size() > 1 && wide.getType() == LockType.SHARED_READ) {
            return false;
        }
        List<LockType> types = List.of(a.getType(), b.getType());
        if (types.contains(LockType.EXCLUSIVE)) {
            return true;
        }
        // From Hive 4 on, shared writers run together and conflicts show at commit.
        return !types.contains(LockType.SHARED_READ)
                && (types.contains(LockType.EXCL_WRITE) || !version.isAtLeast(V4_0_0));
    }

    private static List<String> path(LockComponent component) {
        return Stream.of(component.getDbname(), component.getTablename(), component.getPartitionname())
                .takeWhile(Objects::nonNull)
                .toList();
    }
}
