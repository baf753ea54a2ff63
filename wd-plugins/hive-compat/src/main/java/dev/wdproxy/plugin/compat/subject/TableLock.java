package dev.wdproxy.plugin.compat.subject;

import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Target;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchLockException;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponse;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** wd's exclusive lock on a table. By default a metastore never expires a lock, so wd clears up after itself. */
final class TableLock {
    /** It is no setting, because all replicas have to agree on it. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

    private static final Logger LOG = LoggerFactory.getLogger(TableLock.class);
    private static final String AGENT = "wd: conditional alter";
    private static final long LONGEST_PAUSE_MILLIS = 200;
    private static final int POLLS_PER_SWEEP = 25;
    private static final int UNLOCK_ATTEMPTS = 3;

    private final Call call;
    private final Server server;
    private final Target table;
    private final String agent = AGENT + " " + UUID.randomUUID();
    private final LockResponse lock;

    /** Joins the queue for the lock of the call's table. */
    TableLock(Call call, Server server) throws TException {
        this.call = call;
        this.server = server;
        table = Server.subjectOf(call);
        LockComponent component = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, table.database());
        component.setTablename(table.table());
        component.setOperationType(DataOperationType.NO_TXN);
        // Hive 2 and 3 paste the user into SQL, and a client can claim any.
        LockRequest request = new LockRequest(List.of(component), "wd", "wd");
        request.setAgentInfo(agent);
        lock = send(request);
    }

    private LockResponse send(LockRequest request) throws TException {
        try {
            return server.ask(call, LockResponse.class, "lock", request);
        } catch (TApplicationException | MetastoreUnavailableException e) {
            if (e instanceof MetastoreUnavailableException unavailable && !unavailable.isOutcomeUnknown()) {
                throw e;
            }
            return ownAmong(locksOfTable())
                    .map(own -> new LockResponse(own.getLockid(), own.getState()))
                    .orElseThrow(() -> failed(e));
        }
    }

    void await(Duration limit) throws TException {
        long start = System.nanoTime();
        LockState state = lock.getState();
        long pause = 5;
        for (int poll = 0; state == LockState.WAITING; poll++) {
            if (poll % POLLS_PER_SWEEP == 0) {
                releaseAbandoned();
            }
            sleep(pause);
            pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
            state = check();
            if (System.nanoTime() - start > limit.toNanos()) {
                break;
            }
        }
        if (state != LockState.ACQUIRED) {
            throw refusal("which was not granted within " + limit.toMillis() + " ms; nothing was changed");
        }
    }

    /** Makes sure that nobody took it for abandoned meanwhile. The metastore counts this as a heartbeat. */
    void renew() throws TException {
        if (check() != LockState.ACQUIRED) {
            throw refusal("which was lost; nothing was changed");
        }
    }

    /** It never fails, since that would hide how the alter went. */
    void release() {
        for (int attempt = 1; attempt <= UNLOCK_ATTEMPTS; attempt++) {
            if (unlock(lock.getLockid())) {
                return;
            }
        }
        abandon("it could not be released");
    }

    void abandon(String reason) {
        LOG.warn(
                "Lock {} stays, as {}. A conditional alter of its table releases it after {} minutes; {}",
                lock.getLockid(),
                reason,
                ABANDONED_AFTER.toMinutes(),
                server);
    }

    /** Ages are counted from this lock's own heartbeat, so only the metastore's clock matters. */
    private void releaseAbandoned() {
        List<ShowLocksResponseElement> locks = locksOfTable();
        long now =
                ownAmong(locks).map(ShowLocksResponseElement::getLastheartbeat).orElse(0L);
        for (ShowLocksResponseElement other : locks) {
            if (String.valueOf(other.getAgentInfo()).startsWith(AGENT)
                    && other.getTxnid() == 0
                    && now - other.getLastheartbeat() > ABANDONED_AFTER.toMillis()
                    && unlock(other.getLockid())) {
                LOG.warn("Released lock {}, which a conditional alter had left behind; {}", other.getLockid(), server);
            }
        }
    }

    private Optional<ShowLocksResponseElement> ownAmong(List<ShowLocksResponseElement> locks) {
        return locks.stream()
                .filter(shown -> agent.equals(shown.getAgentInfo()))
                .findFirst();
    }

    /** None if they cannot be listed. */
    private List<ShowLocksResponseElement> locksOfTable() {
        ShowLocksRequest request = new ShowLocksRequest();
        request.setDbname(table.database());
        request.setTablename(table.table());
        try {
            ShowLocksResponse shown = server.ask(call, ShowLocksResponse.class, "show_locks", request);
            return shown.isSetLocks() ? shown.getLocks() : List.of();
        } catch (TException e) {
            LOG.warn("A table's locks could not be listed; {}", server, e);
            return List.of();
        }
    }

    private LockState check() throws TException {
        try {
            return server.ask(call, LockResponse.class, "check_lock", new CheckLockRequest(lock.getLockid()))
                    .getState();
        } catch (TApplicationException | NoSuchLockException | MetastoreUnavailableException e) {
            throw failed(e);
        }
    }

    private boolean unlock(long id) {
        try {
            server.send(call, "unlock", new UnlockRequest(id));
            return true;
        } catch (NoSuchLockException gone) {
            return true;
        } catch (TException e) {
            LOG.debug("Unlocking {} failed; {}", id, server, e);
            return false;
        }
    }

    private static void sleep(long millis) throws ProxyException {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProxyException("it was interrupted while it waited for the table's lock", e);
        }
    }

    /** Whatever became of the lock, the alter's outcome is known: it was not sent. */
    private CallRefusedException failed(TException cause) {
        return refusal("but locking failed and nothing was changed: "
                + String.valueOf(cause.getMessage()).replace(MetastoreUnavailableException.OUTCOME_UNKNOWN, ""));
    }

    private CallRefusedException refusal(String reason) {
        return new CallRefusedException(server + ", so the condition is checked under the table's lock, " + reason);
    }
}
