package dev.wdproxy.plugin.access;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.ForeignKeys;
import dev.wdproxy.spi.HeldLocks;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Kind;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Guards a metastore whose access is restricted.
 *
 * @param created null unless clients may create databases here
 */
record WriteGuard(
        Metastore metastore,
        AccessType type,
        Predicate<String> whitelist,
        @Nullable CreatedDatabases created,
        PluginContext context)
        implements Interceptor {
    private static final Set<Action> BY_LOCK_ID = EnumSet.of(Action.CHECK_LOCK, Action.HEARTBEAT, Action.UNLOCK);
    private static final Set<Action> ENDS_LOCKS = EnumSet.of(Action.UNLOCK, Action.COMMIT_TXN, Action.ABORT_TXN);

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        if (type == AccessType.READ_ONLY && (call.writes() || actsOnWritersLock(call))) {
            throw refusal("is read-only");
        }
        if (call.writesUnnamed() || call.operation().kind() == Kind.SECRET) {
            throw refusal("allows this only with access-control-type " + AccessType.READ_AND_WRITE_AND_CREATE);
        }
        Action action = call.operation().action();
        if (action == Action.CREATE_DATABASE) {
            if (created == null) {
                throw refusal("does not let clients create databases");
            }
            return chain.proceed(call);
        }
        if (ENDS_LOCKS.contains(action)) {
            requireOwnLocks(call, chain);
        }
        for (Target target : call.targets()) {
            if (target.isWritten() && !whitelist.test(target.database())) {
                if (created == null || !created.mayContain(target)) {
                    throw notListed(target);
                }
                // Only now does the catalog matter, which takes the server to tell.
                return CreatedDatabases.inOwnCatalog(call, chain, bound -> proceed(bound, chain));
            }
        }
        return proceed(call, chain);
    }

    private Reply proceed(Call call, Chain chain) throws TException {
        for (Target target : call.targets()) {
            if (target.isWritten() && !isWritable(target, call, chain)) {
                throw notListed(target);
            }
        }
        ForeignKeys.check(
                call,
                chain,
                child -> whitelist.test(child.database()) || isWritable(inOwnCatalog(child, call, chain), call, chain));
        return chain.proceed(call);
    }

    private static Target inOwnCatalog(Target child, Call call, Chain chain) throws TException {
        return new Target(call.assuming(chain.abilities(call)).catalog(), child.database(), child.table(), true);
    }

    private boolean isWritable(Target target, Call call, Chain chain) throws TException {
        if (type == AccessType.READ_ONLY) {
            return false;
        }
        if (whitelist.test(target.database())) {
            return true;
        }
        if (created == null || !created.mayContain(target)) {
            return false;
        }
        String defaultCatalog = chain.abilities(call).defaultCatalog();
        boolean isLocking = call.operation().action() == Action.LOCK || HeldLocks.actsById(call.operation());
        return isLocking
                ? created.containsForLocks(target.database(), defaultCatalog)
                : created.contains(target, defaultCatalog);
    }

    /** On a federated metastore readers lock only within a transaction, so a bare lock id there is some writer's. */
    private boolean actsOnWritersLock(Call call) {
        return !metastore.isPrimary() && BY_LOCK_ID.contains(call.operation().action()) && !call.inTransaction();
    }

    /** Ids count from 1, so without this anyone could end a direct writer's lock or transaction on any database. */
    private void requireOwnLocks(Call call, Chain chain) throws TException {
        List<Target> locked = chain.heldLocks(call).unjudged().stream()
                .map(HeldLocks::targetOf)
                .distinct()
                .toList();
        // A writer's lock may also read databases that it could not write.
        boolean needsWritable = actsOnWritersLock(call) && !locked.isEmpty();
        for (Target target : locked) {
            if (isWritable(target, call, chain)) {
                needsWritable = false;
            } else if (target.isWritten() && !isOfAnotherMetastore(target)) {
                throw foreignLock();
            }
        }
        if (needsWritable) {
            throw foreignLock();
        }
    }

    /** The primary also holds locks on federated databases, under clients' names. */
    private boolean isOfAnotherMetastore(Target locked) throws TException {
        return metastore.isPrimary()
                && context.owners()
                        .ownerOf(locked.catalog(), locked.database())
                        .filter(owner -> !owner.isPrimary())
                        .isPresent();
    }

    private CallRefusedException foreignLock() {
        return refusal(
                type == AccessType.READ_ONLY
                        ? "is read-only, and that id is a writer's"
                        : "holds that lock on a database outside its writable-database-white-list");
    }

    private CallRefusedException notListed(Target target) {
        return refusal("does not have " + Names.quoted(target.database()) + " in its writable-database-white-list");
    }

    private CallRefusedException refusal(String reason) {
        return new CallRefusedException("metastore '" + metastore.name() + "' " + reason);
    }
}
