package dev.wdproxy.runtime.chain;

import dev.wdproxy.runtime.chain.KnownLocks.Handle;
import dev.wdproxy.runtime.chain.KnownLocks.Known;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Exchange;
import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.HeldLocks;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.NoSuchLockException;
import org.apache.hadoop.hive.metastore.api.OpenTxnsResponse;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.show_locks_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Tells the guards what a lock or transaction id refers to. It caches those that pass it, because a metastore can only
 * list all its locks. A reload empties the cache, so that the new rules judge the old locks.
 */
final class LockTracker implements Interceptor {
    /** Well under the five minutes after which a metastore expires a transaction that gets no heartbeat. */
    private static final long SHORT_TRANSACTION_NANOS = Duration.ofMinutes(2).toNanos();

    private static final Set<Action> HEARTBEATS = EnumSet.of(Action.HEARTBEAT, Action.HEARTBEAT_TXN_RANGE);

    private final KnownLocks known = new KnownLocks();

    /** The lock listings of the calls in flight. A missing lock is not cached for longer, since it may yet be granted. */
    private final Map<Exchange, Map<Lookup, List<ShowLocksResponseElement>>> listed =
            Collections.synchronizedMap(new WeakHashMap<>());

    private record Lookup(Metastore metastore, LockSubject subject) {
        static Lookup of(Call call) throws TException {
            return new Lookup(call.metastore().orElseThrow(), LockSubject.of(call));
        }

        List<Handle> ids() {
            return subject.numbers().stream()
                    .map(number -> new Handle(metastore, subject.isLock(), number))
                    .toList();
        }
    }

    static boolean watches(Operation operation) {
        return HeldLocks.actsById(operation)
                || operation.action() == Action.LOCK
                || operation.action() == Action.OPEN_TXNS;
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        return switch (call.operation().action()) {
            case LOCK -> lock((ByteCall) call, chain);
            case OPEN_TXNS -> open((ByteCall) call, chain);
            default -> byId((ByteCall) call, chain);
        };
    }

    private Reply open(ByteCall call, Chain chain) throws TException {
        Reply reply = chain.proceed(call);
        Known opened =
                new Known(List.of(), true, new WeakReference<>(call.exchange().session()), System.nanoTime());
        for (OpenTxnsResponse response : reply.find(OpenTxnsResponse.class)) {
            response.getTxn_ids()
                    .forEach(id -> known.put(new Handle(call.metastore().orElseThrow(), false, id), opened));
        }
        return reply;
    }

    private Reply lock(ByteCall call, Chain chain) throws TException {
        LockRequest request = call.find(LockRequest.class).stream().findFirst().orElse(null);
        if (request == null) {
            return chain.proceed(call);
        }
        Metastore metastore = call.metastore().orElseThrow();
        Handle transaction = new Handle(metastore, false, request.getTxnid());
        try {
            Reply reply = chain.proceed(call);
            for (LockResponse lock : reply.find(LockResponse.class)) {
                List<ShowLocksResponseElement> parts = request.getComponent().stream()
                        .map(component -> partOf(component, lock.getLockid(), request))
                        .distinct()
                        .toList();
                known.put(
                        new Handle(metastore, true, lock.getLockid()), new Known(parts, true, null, System.nanoTime()));
                known.add(transaction, parts, call.exchange().session());
            }
            return reply;
        } catch (TException e) {
            // The metastore may have granted the lock despite the failure.
            known.forget(transaction);
            throw e;
        }
    }

    private static ShowLocksResponseElement partOf(LockComponent locked, long id, LockRequest request) {
        ShowLocksResponseElement part = new ShowLocksResponseElement(
                id, locked.getDbname(), LockState.ACQUIRED, locked.getType(), 0, request.getUser(), "");
        part.setTxnid(request.getTxnid());
        part.setTablename(locked.getTablename());
        part.setPartname(keptPartition(locked.getDbname(), locked.getPartitionname()));
        return part;
    }

    private static ShowLocksResponseElement partOf(ShowLocksResponseElement listed) {
        ShowLocksResponseElement part = new ShowLocksResponseElement(
                listed.getLockid(), listed.getDbname(), LockState.ACQUIRED, listed.getType(), 0, listed.getUser(), "");
        part.setTxnid(listed.getTxnid());
        part.setTablename(listed.getTablename());
        part.setPartname(keptPartition(listed.getDbname(), listed.getPartname()));
        return part;
    }

    /** A real table's partition is left out, so that a lock on many partitions becomes one part. */
    private static @Nullable String keptPartition(String database, @Nullable String partition) {
        return HeldLocks.isPseudoDatabase(database) ? partition : null;
    }

    private Reply byId(ByteCall call, Chain chain) throws TException {
        Lookup lookup = Lookup.of(call);
        Action action = call.operation().action();
        List<ShowLocksResponseElement> seen =
                listed.getOrDefault(call.exchange(), Map.of()).get(lookup);
        if (lookup.subject().isLock() && seen != null && seen.isEmpty()) {
            // Not forwarded: a client that guesses the next id could otherwise release a lock that no guard has judged.
            if (action == Action.UNLOCK) {
                return call.reply(null);
            }
            throw new NoSuchLockException(
                    "No such lock lockid:" + lookup.subject().numbers().get(0));
        }
        Reply reply = chain.proceed(call);
        if (action != Action.CHECK_LOCK && action != Action.HEARTBEAT) {
            lookup.ids().forEach(known::end);
        }
        return reply;
    }

    /** Finds the locks in the cache, or else lists them by way of {@code behindGuards}. */
    HeldLocks.Found find(ByteCall call, Chain behindGuards) throws TException {
        Lookup lookup = Lookup.of(call);
        List<ShowLocksResponseElement> parts = new ArrayList<>();
        boolean isGrantedHere = true;
        for (Handle id : lookup.ids()) {
            Known one = known.get(id);
            if (one == null) {
                return new HeldLocks.Found(list(lookup, call, behindGuards), false);
            }
            parts.addAll(one.parts());
            isGrantedHere &= one.isGrantedHere();
        }
        return new HeldLocks.Found(parts, isGrantedHere);
    }

    private List<ShowLocksResponseElement> list(Lookup lookup, ByteCall call, Chain behindGuards) throws TException {
        Map<Lookup, List<ShowLocksResponseElement>> answers =
                listed.computeIfAbsent(call.exchange(), unused -> new ConcurrentHashMap<>());
        List<ShowLocksResponseElement> earlier = answers.get(lookup);
        if (earlier != null) {
            return earlier;
        }
        boolean isLock = lookup.subject().isLock();
        Set<Long> numbers = Set.copyOf(lookup.subject().numbers());
        ShowLocksRequest request = new ShowLocksRequest();
        if (!isLock && numbers.size() == 1) {
            // Hive 4 can filter a listing by transaction, but by no other id.
            request.setTxnid(numbers.iterator().next());
        }
        List<ShowLocksResponseElement> parts = behindGuards
                .proceed(call.withArguments(new show_locks_args(request)).authoritative())
                .filter(
                        ShowLocksResponseElement.class,
                        part -> numbers.contains(isLock ? part.getLockid() : part.getTxnid()))
                .find(ShowLocksResponseElement.class)
                .stream()
                .map(LockTracker::partOf)
                .distinct()
                .toList();
        answers.put(lookup, parts);
        if (isLock && !parts.isEmpty()) {
            // Only a lock is cached: it never changes, whereas a transaction can gain locks elsewhere.
            known.put(lookup.ids().get(0), new Known(parts, false, null, System.nanoTime()));
        }
        return parts;
    }

    /**
     * True if no other replica of wd can have taken a lock of these transactions. That holds for a short transaction on
     * one connection, as Hive makes them; Trino uses a connection for each call. It is also assumed for heartbeats, which
     * have their own connection and end nothing. A long transaction can afford a listing.
     */
    boolean knowsAll(ByteCall call) throws TException {
        Lookup lookup = Lookup.of(call);
        Session session = call.exchange().session();
        boolean isHeartbeat = HEARTBEATS.contains(call.operation().action());
        return !lookup.subject().isLock()
                && !lookup.ids().isEmpty()
                && lookup.ids().stream()
                        .map(known::get)
                        .allMatch(one -> one != null
                                && one.connection() != null
                                && !one.parts().isEmpty()
                                && (isHeartbeat
                                        || (one.isOnlyUsedBy(session)
                                                && System.nanoTime() - one.sinceNanos() < SHORT_TRANSACTION_NANOS)));
    }
}
