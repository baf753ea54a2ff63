package dev.wdproxy.testkit.fake.hive;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponse;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.TxnOpenException;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Locks. Any connection may check or release any lock. */
interface LockCalls extends Calls {
    @Override
    default LockResponse lock(LockRequest request) throws TException {
        return store().transactions.lock(request);
    }

    @Override
    default LockResponse check_lock(CheckLockRequest request) throws TException {
        return store().transactions.check(request.getLockid());
    }

    /** Releasing a lock that doesn't exist is no error. */
    @Override
    default void unlock(UnlockRequest request) throws TException {
        Transactions.Lock lock = store().transactions.locks.get(request.getLockid());
        if (lock != null && lock.request.getTxnid() > 0 && lock.state == LockState.ACQUIRED) {
            throw new TxnOpenException("Unlocking locks associated with transaction not permitted.");
        }
        store().transactions.locks.remove(request.getLockid());
    }

    @Override
    default void heartbeat(HeartbeatRequest request) throws TException {
        if (request.getLockid() > 0) {
            store().transactions.find(request.getLockid());
        }
        if (request.getTxnid() > 0) {
            store().transactions.open(request.getTxnid());
        }
    }

    @Override
    default ShowLocksResponse show_locks(ShowLocksRequest request) {
        List<ShowLocksResponseElement> shown = new ArrayList<>();
        for (Transactions.Lock lock : store().transactions.locks.values()) {
            for (LockComponent component : lock.request.getComponent()) {
                if (selects(request.getDbname(), component.getDbname())
                        && selects(request.getTablename(), component.getTablename())
                        && selects(request.getPartname(), component.getPartitionname())
                        && !(store().isHive4()
                                && request.isSetTxnid()
                                && request.getTxnid() != lock.request.getTxnid())) {
                    shown.add(describe(lock, component));
                }
            }
        }
        return new ShowLocksResponse(shown);
    }

    private static boolean selects(@Nullable String wanted, @Nullable String actual) {
        return wanted == null || wanted.isEmpty() || wanted.equals(actual);
    }

    private static ShowLocksResponseElement describe(Transactions.Lock lock, LockComponent component) {
        ShowLocksResponseElement element = new ShowLocksResponseElement(
                lock.id,
                component.getDbname(),
                lock.state,
                component.getType(),
                System.currentTimeMillis(),
                lock.request.getUser(),
                lock.request.getHostname());
        element.setTablename(component.getTablename());
        element.setPartname(component.getPartitionname());
        element.setTxnid(lock.request.getTxnid());
        element.setAgentInfo(lock.request.getAgentInfo());
        return element;
    }
}
