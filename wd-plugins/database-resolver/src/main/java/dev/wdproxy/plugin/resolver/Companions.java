package dev.wdproxy.plugin.resolver;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.Action;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.NoSuchLockException;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.abort_txn_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.abort_txns_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.commit_txn_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.heartbeat_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.heartbeat_txn_range_args;
import org.apache.hadoop.hive.metastore.api.TxnAbortedException;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has each {@link Companion} follow the lock or transaction on the primary that it belongs to. It keeps no state. */
final class Companions {
    private static final Logger LOG = LoggerFactory.getLogger(Companions.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final Federation federation;
    private final Forwarder forwarder;
    private final LockIds ids;
    private final PluginContext context;

    Companions(Federation federation, Forwarder forwarder, LockIds ids, PluginContext context) {
        this.federation = federation;
        this.forwarder = forwarder;
        this.ids = ids;
        this.context = context;
    }

    /** A companion, and the client's transaction. */
    private record Marked(Companion companion, long transaction) {}

    /**
     * Takes a client's lock on the primary, with the marks of its companions.
     *
     * @param states those of the companions' locks
     */
    static Reply lock(Call routed, Set<String> foreign, Map<Companion, LockState> states, Chain chain)
            throws TException {
        if (states.isEmpty()) {
            return chain.proceed(routed.excusing(foreign));
        }
        Call marked = routed.edit(
                LockRequest.class,
                request -> states.keySet().forEach(companion -> request.addToComponent(companion.mark())));
        return asOneLock(chain.proceed(marked.excusing(foreign)), List.copyOf(states.values()));
    }

    private static Reply asOneLock(Reply onPrimary, List<LockState> others) throws TException {
        return onPrimary.edit(LockResponse.class, lock -> {
            lock.setLockid(LockIds.accompanied(lock.getLockid()));
            for (LockState state : others) {
                if (lock.getState() == LockState.ACQUIRED) {
                    lock.setState(state);
                }
            }
        });
    }

    /** {@code check_lock}, {@code heartbeat} or {@code unlock} for a lock that has companions. */
    Reply followLock(Call call, Chain chain) throws TException {
        Call own = LockIdField.change(call, LockIds::unaccompanied);
        Action action = call.operation().action();
        List<LockState> states = new ArrayList<>();
        Member primary = federation.primary();
        Call routed = own.to(primary.metastore);
        List<Marked> marks =
                call.isCheck() ? List.of() : marksIn(chain.heldLocks(routed).parts());
        if (!marks.isEmpty()) {
            // Or a caller who may not act on the lock could still end its companions.
            forwarder.hiddenLocks().check(routed, primary, chain);
            chain.check(routed);
        }
        for (Marked marked : marks) {
            Companion companion = marked.companion();
            Iface owner = chain.client(call.to(companion.owner().metastore));
            if (action == Action.CHECK_LOCK) {
                CheckLockRequest request = new CheckLockRequest(companion.lock());
                request.setTxnid(companion.transaction());
                states.add(owner.check_lock(request).getState());
            } else if (companion.transaction() > 0) {
                if (action == Action.HEARTBEAT) {
                    new ReadTransactions(companion.owner(), call, chain).heartbeat(companion);
                }
            } else if (action == Action.HEARTBEAT) {
                HeartbeatRequest request = new HeartbeatRequest();
                request.setLockid(companion.lock());
                owner.heartbeat(request);
            } else {
                unlock(owner, companion);
            }
        }
        return asOneLock(forwarder.intercept(own, chain), states);
    }

    private static void unlock(Iface owner, Companion companion) throws TException {
        try {
            owner.unlock(new UnlockRequest(companion.lock()));
        } catch (NoSuchLockException gone) {
            LOG.debug("Lock {} on metastore {} had ended already", companion.lock(), companion.owner());
        }
    }

    /** For one whose lock on the primary has failed. */
    static void release(Companion companion, Call call, Chain chain) {
        if (companion.transaction() > 0) {
            new ReadTransactions(companion.owner(), call, chain).end(companion.transaction());
            return;
        }
        try {
            unlock(chain.client(call.to(companion.owner().metastore)), companion);
        } catch (TException e) {
            LOG.warn("Lock {} on metastore {} is left to expire", companion.lock(), companion.owner(), e);
        }
    }

    /** A heartbeat, commit or abort of the primary's transactions. */
    Reply followTransaction(Call call, Chain chain) throws TException {
        // Only replication names tables in a commit.
        if (federation.members.size() == 1
                || call.isCheck()
                || !federation.hasPrimary()
                || !call.targets().isEmpty()) {
            return forwarder.intercept(call, chain);
        }
        List<Marked> marks = inTransactions(call, chain);
        Map<Member, ReadTransactions> owners = new HashMap<>();
        Map<Marked, ReadTransactions> reads = new LinkedHashMap<>();
        for (Marked marked : marks) {
            reads.put(
                    marked,
                    owners.computeIfAbsent(
                            marked.companion().owner(), owner -> new ReadTransactions(owner, call, chain)));
        }
        Action action = call.operation().action();
        if (action == Action.HEARTBEAT || action == Action.HEARTBEAT_TXN_RANGE) {
            Reply reply = forwarder.intercept(call, chain);
            reads.forEach((marked, owner) -> owner.heartbeat(marked.companion()));
            return reply;
        }
        try {
            if (action == Action.COMMIT_TXN) {
                abortUnlessIntact(reads, call, chain);
            }
            return forwarder.intercept(call, chain);
        } catch (CallRefusedException refused) {
            // The caller may not end that transaction, so it goes on.
            reads.clear();
            throw refused;
        } finally {
            reads.forEach((marked, owner) -> owner.end(marked.companion(), marked.transaction()));
        }
    }

    /** A statement that may have missed rows must fail, and what it wrote from them must not be committed. */
    private void abortUnlessIntact(Map<Marked, ReadTransactions> reads, Call call, Chain chain) throws TException {
        for (Map.Entry<Marked, ReadTransactions> read : reads.entrySet()) {
            long id = read.getKey().transaction();
            try {
                read.getValue().requireIntact(read.getKey().companion(), id);
            } catch (TException e) {
                chain.client(call.to(federation.primary().metastore)).abort_txn(new AbortTxnRequest(id));
                throw new TxnAbortedException("wd aborted transaction " + id + ": " + e.getMessage());
            }
        }
    }

    boolean hasAny(long transaction) throws TException {
        return !marks(mark -> mark.getTxnid() == transaction).isEmpty();
    }

    /** Most transactions have no companion, and must not depend on a listing of locks. */
    private List<Marked> inTransactions(Call call, Chain chain) throws TException {
        Call routed = call.to(federation.primary().metastore);
        if (chain.knowsAllLocks(routed)) {
            return marksIn(chain.heldLocks(routed).parts());
        }
        LongPredicate named = named(call.arguments());
        try {
            return marks(mark -> mark.getTxnid() > 0 && named.test(mark.getTxnid()));
        } catch (MetastoreUnavailableException e) {
            throw e;
        } catch (TException e) {
            LOG.warn(
                    "{} does not follow reads of other metastores, as the primary lists no locks: {}",
                    call.operation(),
                    Names.quoted(String.valueOf(e.getMessage())));
            return List.of();
        }
    }

    private static LongPredicate named(TBase<?, ?> arguments) {
        if (arguments instanceof commit_txn_args commit && commit.isSetRqst()) {
            // With a policy, the id is one of the metastore that is being replicated.
            return id -> id == commit.getRqst().getTxnid() && !commit.getRqst().isSetReplPolicy();
        } else if (arguments instanceof abort_txn_args abort && abort.isSetRqst()) {
            return id -> id == abort.getRqst().getTxnid() && !abort.getRqst().isSetReplPolicy();
        } else if (arguments instanceof abort_txns_args aborts && aborts.isSetRqst()) {
            return aborts.getRqst().getTxn_ids()::contains;
        } else if (arguments instanceof heartbeat_args heartbeat && heartbeat.isSetIds()) {
            return id -> id == heartbeat.getIds().getTxnid();
        } else if (arguments instanceof heartbeat_txn_range_args range && range.isSetTxns()) {
            return id -> id >= range.getTxns().getMin() && id <= range.getTxns().getMax();
        }
        return id -> false;
    }

    /** Past the guards, which would hide them. */
    private List<Marked> marks(Predicate<ShowLocksResponseElement> wanted) throws TException {
        Metastore primary = federation.primary().metastore;
        List<ShowLocksResponseElement> shown = context.reader(primary, TIMEOUT.plus(primary.latency()))
                .show_locks(Companion.allMarks())
                .getLocks();
        return marksIn(
                Stream.ofNullable(shown).flatMap(List::stream).filter(wanted).toList());
    }

    private List<Marked> marksIn(List<ShowLocksResponseElement> parts) {
        return parts.stream()
                .flatMap(mark -> Companion.of(mark, ids).map(found -> new Marked(found, mark.getTxnid())).stream())
                .toList();
    }
}
