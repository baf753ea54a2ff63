package dev.wdproxy.spi;

import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.thrift.TException;

/**
 * Helps guards to judge calls that name a lock or transaction only by its id. Its methods are safe to use on any
 * thread, and may block.
 */
public final class HeldLocks {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private static final Set<Action> BY_ID = EnumSet.of(
            Action.CHECK_LOCK, Action.HEARTBEAT, Action.UNLOCK, Action.COMMIT_TXN, Action.ABORT_TXN, Action.ABORT_TXNS);
    private static final Set<String> PSEUDO_DATABASES = Set.of("_dummy_database", "__global_locks");

    private HeldLocks() {}

    /**
     * The result of {@link Chain#heldLocks}.
     *
     * @param parts the locked objects, which you must not modify. Rely only on their ids, database, table, type and
     *     user: a partition name is kept only in a {@link HeldLocks#isPseudoDatabase pseudo database}
     * @param isGrantedHere true if the lock was granted through this chain, so that its guards have already allowed
     *     these parts
     */
    public record Found(List<ShowLocksResponseElement> parts, boolean isGrantedHere) {
        public Found {
            parts = List.copyOf(parts);
        }

        /** The parts that this chain's guards have not checked yet. */
        public List<ShowLocksResponseElement> unjudged() {
            return isGrantedHere ? List.of() : parts;
        }
    }

    /**
     * True if an operation shows, extends or releases locks that it names only by id. Ids are easy to guess, so guards
     * must check such calls.
     */
    public static boolean actsById(Operation operation) {
        return BY_ID.contains(operation.action());
    }

    /**
     * True for the placeholder databases that Hive locks for statements such as {@code SELECT 1}. They do not exist, so
     * no list of databases names them.
     */
    public static boolean isPseudoDatabase(String name) {
        return PSEUDO_DATABASES.contains(name);
    }

    /** The object that one part of a lock covers. Locks have no catalog, so it is reported in the default one. */
    public static Target targetOf(ShowLocksResponseElement part) {
        return new Target(
                Target.DEFAULT_CATALOG,
                Names.canonical(part.getDbname()),
                part.isSetTablename() ? Names.canonical(part.getTablename()) : null,
                part.getType() != LockType.SHARED_READ);
    }

    /**
     * Lists the parts of a metastore's locks that match a predicate. The request bypasses the guards, because a hidden
     * lock would look free. Within a call, {@link Chain#heldLocks} is cheaper.
     *
     * @throws TException if the metastore fails to list its locks
     */
    public static List<ShowLocksResponseElement> parts(
            PluginContext context, Metastore metastore, Predicate<ShowLocksResponseElement> wanted) throws TException {
        List<ShowLocksResponseElement> all = context.reader(metastore, TIMEOUT.plus(metastore.latency()))
                .show_locks(new ShowLocksRequest())
                .getLocks();
        return Stream.ofNullable(all).flatMap(List::stream).filter(wanted).toList();
    }
}
