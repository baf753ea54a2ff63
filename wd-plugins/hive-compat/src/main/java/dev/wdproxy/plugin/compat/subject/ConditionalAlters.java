package dev.wdproxy.plugin.compat.subject;

import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;

import dev.wdproxy.plugin.compat.translation.Rules;
import dev.wdproxy.plugin.compat.translation.Server;
import dev.wdproxy.plugin.compat.translation.Translation;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.connect.AlterCondition;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks an alter's condition for a server that would ignore it. The lock is the one that Iceberg takes for a commit, so
 * it also keeps out other replicas of wd, and writers that lock the table without going through wd.
 */
record ConditionalAlters(Duration lockWait) implements Translation {
    private static final Logger LOG = LoggerFactory.getLogger(ConditionalAlters.class);
    private static final long LONGEST_PAUSE_MILLIS = 200;

    static void declare(Rules rules, Duration lockWait) {
        rules.on("alter_table_with_environment_context").before(V4_0_0, new ConditionalAlters(lockWait));
    }

    @Override
    public Reply apply(Call call, Server server) throws TException {
        try {
            return server.send(call);
        } catch (CallRefusedException e) {
            if (!AlterCondition.wouldBeIgnored(e)) {
                throw e;
            }
            return underLock(call, server);
        }
    }

    private Reply underLock(Call call, Server server) throws TException {
        LockResponse lock = requestLock(call, server);
        boolean release = true;
        try {
            await(lock, call, server);
            check(AlterCondition.of(call).orElseThrow(), call, server);
            try {
                return server.send(call.map(EnvironmentContext.class, ConditionalAlters::withoutCondition));
            } catch (MetastoreUnavailableException e) {
                // The alter may still be running, and would overwrite that of whoever got the lock next.
                release = !e.isOutcomeUnknown();
                throw e;
            }
        } finally {
            if (release) {
                unlock(lock, call, server);
            } else {
                LOG.warn(
                        "Lock {} is left to time out, as an alter under it may still apply; {}",
                        lock.getLockid(),
                        server);
            }
        }
    }

    private static LockResponse requestLock(Call call, Server server) throws TException {
        Target table = Server.subjectOf(call);
        LockComponent component = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, table.database());
        component.setTablename(table.table());
        component.setOperationType(DataOperationType.NO_TXN);
        // Hive 2 and 3 paste the user into SQL, and a client can claim any.
        LockRequest request = new LockRequest(List.of(component), "wd", "wd");
        request.setAgentInfo("wd: conditional alter");
        try {
            return server.ask(call, LockResponse.class, "lock", request);
        } catch (TApplicationException e) {
            throw unlockable(server, e);
        }
    }

    private void await(LockResponse lock, Call call, Server server) throws TException {
        long start = System.nanoTime();
        LockState state = lock.getState();
        for (long pause = 5; state == LockState.WAITING; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            if (System.nanoTime() - start > lockWait.toNanos()) {
                break;
            }
            try {
                Thread.sleep(pause);
                state = server.ask(call, LockResponse.class, "check_lock", new CheckLockRequest(lock.getLockid()))
                        .getState();
            } catch (TApplicationException e) {
                throw unlockable(server, e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ProxyException("it was interrupted while it waited for the table's lock", e);
            }
        }
        if (state != LockState.ACQUIRED) {
            throw new CallRefusedException(
                    server + ", so the condition is checked under the table's lock, which was not" + " granted within "
                            + lockWait.toMillis() + " ms; nothing was changed");
        }
    }

    private static CallRefusedException unlockable(Server server, TApplicationException cause) {
        return new CallRefusedException(server + ", so the condition is checked under the table's lock, but locking"
                + " failed and nothing was changed: " + cause.getMessage());
    }

    /** Iceberg tells a lost race from an unknown outcome by how the conflict's message begins. */
    private static void check(AlterCondition condition, Call call, Server server) throws TException {
        Table current;
        try {
            current = server.table(call);
        } catch (NoSuchObjectException e) {
            throw new InvalidOperationException(e.getMessage());
        }
        if (call.find(Table.class).stream().noneMatch(table -> valueIn(table, condition) != null)) {
            throw new MetaException("New value for expected key " + condition.key() + " is not set");
        }
        String actual = valueIn(current, condition);
        if (!condition.expected().equals(actual)) {
            throw new MetaException("The table has been modified. The parameter value for key '" + condition.key()
                    + "' is '" + actual + "'. The expected value was '" + condition.expected() + "'");
        }
    }

    private static @Nullable String valueIn(Table table, AlterCondition condition) {
        return table.isSetParameters() ? table.getParameters().get(condition.key()) : null;
    }

    private static EnvironmentContext withoutCondition(EnvironmentContext context) {
        context.getProperties().remove(AlterCondition.KEY);
        context.getProperties().remove(AlterCondition.VALUE);
        return context;
    }

    /** A failure here must not hide how the alter went. */
    private static void unlock(LockResponse lock, Call call, Server server) {
        try {
            server.send(call, "unlock", new UnlockRequest(lock.getLockid()));
        } catch (TException e) {
            LOG.warn("Lock {} could not be released, and is left to time out; {}", lock.getLockid(), server, e);
        }
    }
}
