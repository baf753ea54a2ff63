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

/**
 * Stands behind the guards, and tells them what an id stands for. It remembers the locks and transactions that pass it,
 * since no metastore can be asked about one lock. A reload starts afresh, so that new rules judge the old locks.
 */
final class LockTracker implements Interceptor {
    /** Well under the five minutes after which a metastore expires a transaction that gets no heartbeat. */
    private static final long SHORT_TRANSACTION_NANOS = Duration.ofMinutes(2).toNanos();

    private static final Set<Action> HEARTBEATS = EnumSet.of(Action.HEARTBEAT, Action.HEARTBEAT_TXN_RANGE);

    private final KnownLocks known = new KnownLocks();

    /** The listings of the calls in progress. Unlike a lock's parts, its absence holds only for that moment. */
    private final Map<Exchange, Map<Question, List<ShowLocksResponseElement>>> listed =
            Collections.synchronizedMap(new WeakHashMap<>());

    private record Question(Metastore metastore, LockSubject subject) {
        static Question of(Call call) throws TException {
            return new Question(call.metastore().orElseThrow(), LockSubject.of(call));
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
            // The metastore may hold the lock all the same.
            known.forget(transaction);
            throw e;
        }
    }

    private static ShowLocksResponseElement partOf(LockComponent component, long id, LockRequest request) {
        ShowLocksResponseElement part = new ShowLocksResponseElement(
                id, component.getDbname(), LockState.ACQUIRED, component.getType(), 0, request.getUser(), "");
        part.setTxnid(request.getTxnid());
        part.setTablename(component.getTablename());
        part.setPartname(component.getPartitionname());
        return essentials(part);
    }

    /** A lock on many partitions becomes one part. */
    private static ShowLocksResponseElement essentials(ShowLocksResponseElement whole) {
        ShowLocksResponseElement part = new ShowLocksResponseElement(
                whole.getLockid(), whole.getDbname(), LockState.ACQUIRED, whole.getType(), 0, whole.getUser(), "");
        part.setTxnid(whole.getTxnid());
        part.setTablename(whole.getTablename());
        part.setPartname(HeldLocks.isPseudoDatabase(whole.getDbname()) ? whole.getPartname() : null);
        return part;
    }

    private Reply byId(ByteCall call, Chain chain) throws TException {
        Question question = Question.of(call);
        Action action = call.operation().action();
        List<ShowLocksResponseElement> seen =
                listed.getOrDefault(call.exchange(), Map.of()).get(question);
        if (question.subject().isLock() && seen != null && seen.isEmpty()) {
            // Or a client that kept guessing the next id would at last release a lock that no guard has seen.
            if (action == Action.UNLOCK) {
                return call.reply(null);
            }
            throw new NoSuchLockException(
                    "No such lock lockid:" + question.subject().numbers().get(0));
        }
        Reply reply = chain.proceed(call);
        if (action != Action.CHECK_LOCK && action != Action.HEARTBEAT) {
            question.ids().forEach(known::end);
        }
        return reply;
    }

    /** @param behindGuards where a listing is sent */
    HeldLocks.Found find(ByteCall call, Chain behindGuards) throws TException {
        Question question = Question.of(call);
        List<ShowLocksResponseElement> parts = new ArrayList<>();
        boolean isGrantedHere = true;
        for (Handle id : question.ids()) {
            Known one = known.get(id);
            if (one == null) {
                return new HeldLocks.Found(list(question, call, behindGuards), false);
            }
            parts.addAll(one.parts());
            isGrantedHere &= one.isGrantedHere();
        }
        return new HeldLocks.Found(parts, isGrantedHere);
    }

    private List<ShowLocksResponseElement> list(Question question, ByteCall call, Chain behindGuards)
            throws TException {
        Map<Question, List<ShowLocksResponseElement>> answers =
                listed.computeIfAbsent(call.exchange(), unused -> new ConcurrentHashMap<>());
        List<ShowLocksResponseElement> earlier = answers.get(question);
        if (earlier != null) {
            return earlier;
        }
        boolean isLock = question.subject().isLock();
        Set<Long> numbers = Set.copyOf(question.subject().numbers());
        ShowLocksRequest request = new ShowLocksRequest();
        if (!isLock && numbers.size() == 1) {
            // The only id that a listing takes, from Hive 4 on.
            request.setTxnid(numbers.iterator().next());
        }
        List<ShowLocksResponseElement> parts = behindGuards
                .proceed(call.withArguments(new show_locks_args(request)).authoritative())
                .filter(
                        ShowLocksResponseElement.class,
                        part -> numbers.contains(isLock ? part.getLockid() : part.getTxnid()))
                .find(ShowLocksResponseElement.class)
                .stream()
                .map(LockTracker::essentials)
                .distinct()
                .toList();
        answers.put(question, parts);
        if (isLock && !parts.isEmpty()) {
            // A lock never gains a part, whereas a transaction gains locks.
            known.put(question.ids().get(0), new Known(parts, false, null, System.nanoTime()));
        }
        return parts;
    }

    /**
     * Hive opens a transaction, locks and commits on one connection, so no replica can have seen a part of it. Trino uses
     * a connection for each call. Heartbeats come on a connection of their own, and decide nothing. The end of a long
     * transaction is never taken on trust: beside its length, a listing costs nothing.
     */
    boolean knowsAll(ByteCall call) throws TException {
        Question question = Question.of(call);
        Session session = call.exchange().session();
        boolean isHeartbeat = HEARTBEATS.contains(call.operation().action());
        return !question.subject().isLock()
                && !question.ids().isEmpty()
                && question.ids().stream()
                        .map(known::get)
                        .allMatch(one -> one != null
                                && one.connection() != null
                                && !one.parts().isEmpty()
                                && (isHeartbeat
                                        || (one.isKeptOn(session)
                                                && System.nanoTime() - one.sinceNanos() < SHORT_TRANSACTION_NANOS)));
    }
}
