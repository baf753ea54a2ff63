package dev.wdproxy.plugin.resolver;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.operation.Action;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.thrift.TException;

/**
 * Iceberg takes any failure of {@code lock} for a passing one: it tries again for three minutes in each attempt to
 * commit, and drops the reason. A failure of {@code check_lock} ends the attempt, and is reported. So its refused lock is
 * said to be waiting, under an id that no metastore gives, and the refusal comes when it asks again.
 */
final class RefusedLocks {
    private static final String AGENT = "Iceberg-";
    private static final long BELOW = Integer.MIN_VALUE;
    private static final int KEPT = 1000;

    private final Map<Long, String> reasons = new LinkedHashMap<>();

    Reply intercept(Call call, Chain chain, Interceptor router) throws TException {
        if (call.operation().action() == Action.LOCK) {
            return lock(call, chain, router);
        }
        long id = LockIdField.read(call);
        if (id >= BELOW) {
            return router.intercept(call, chain);
        }
        if (call.operation().action() == Action.UNLOCK) {
            return call.reply(null);
        }
        throw new CallRefusedException(reasonFor(id));
    }

    private Reply lock(Call call, Chain chain, Interceptor router) throws TException {
        try {
            return router.intercept(call, chain);
        } catch (CallRefusedException refusal) {
            if (call.isCheck()
                    || call.find(LockRequest.class).stream()
                            .noneMatch(request ->
                                    String.valueOf(request.getAgentInfo()).startsWith(AGENT))) {
                throw refusal;
            }
            return call.reply(new LockResponse(keep(String.valueOf(refusal.getMessage())), LockState.WAITING));
        }
    }

    private synchronized long keep(String reason) {
        long id = ThreadLocalRandom.current().nextLong(Long.MIN_VALUE, BELOW);
        reasons.put(id, reason);
        if (reasons.size() > KEPT) {
            reasons.remove(reasons.keySet().iterator().next());
        }
        return id;
    }

    /** Another replica of wd knows only that there was one. */
    private synchronized String reasonFor(long id) {
        return reasons.getOrDefault(id, "the lock was refused: its table is read-only, at least for this caller");
    }
}
