package dev.wdproxy.plugin.ratelimit;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.metrics.Counter;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Charges each call to its user, and refuses it if the bucket is empty. */
final class Limiter implements Interceptor {
    private static final Logger LOG = LoggerFactory.getLogger(Limiter.class);

    // These three are Waggle Dance's, since clients and alerts match on them.
    private static final String REFUSAL = "Waggle Dance: [STATUS=429] Too many requests.";
    private static final String UNKNOWN_USER = "_UNKNOWN_USER_";
    private static final String COUNTERS = "com.hotels.bdp.waggledance.extensions.client.ratelimit.";

    private final Buckets claimed;
    private final Buckets proven;
    private final Limit limit;
    private final int maxUsers;
    private final Counter withinLimit;
    private final Counter exceeded;
    private final Counter errors;
    private final AtomicBoolean warned = new AtomicBoolean();

    Limiter(Buckets claimed, Buckets proven, Limit limit, int maxUsers, PluginContext context) {
        this.claimed = claimed;
        this.proven = proven;
        this.limit = limit;
        this.maxUsers = maxUsers;
        withinLimit = counter(context, "within_limit", "Calls that got a token");
        exceeded = counter(context, "exceeded", "Calls refused for lack of a token");
        errors = counter(context, "errors", "Calls let through because their bucket could not be read");
    }

    private static Counter counter(PluginContext context, String name, String help) {
        Counter counter = context.counter(COUNTERS + name, help);
        counter.add(0);
        return counter;
    }

    /** Taking a lock or a transaction costs a token. Keeping or ending one is free, or a refusal would strand it. */
    static boolean charges(Operation operation) {
        return switch (operation.action()) {
            case LOCK, OPEN_TXNS -> true;
            case ABORT_TXNS,
                    HEARTBEAT_LOCK_MATERIALIZATION_REBUILD,
                    MARK_CLEANED,
                    MARK_COMPACTED,
                    MARK_FAILED,
                    MARK_REFUSED -> false;
            default -> operation.kind() != Kind.SESSION && operation.kind() != Kind.TRANSACTION;
        };
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        if (!admits(call.caller(), call.isCheck())) {
            throw new CallRefusedException(REFUSAL);
        }
        return chain.proceed(call);
    }

    private boolean admits(Caller caller, boolean isCheck) {
        Buckets buckets = caller.isAuthenticated() ? proven : claimed;
        String user = caller.user().orElse(UNKNOWN_USER);
        try {
            if (isCheck) {
                // The call that follows takes the token.
                return buckets.hasToken(user, limit, maxUsers);
            }
            boolean taken = buckets.take(user, limit, maxUsers);
            (taken ? withinLimit : exceeded).increment();
            return taken;
        } catch (RuntimeException e) {
            // An outage is logged where it is found.
            if (!(e instanceof Redis.DownException) && !warned.getAndSet(true)) {
                LOG.warn("A bucket cannot be read, so its calls pass. Further such calls are only counted", e);
            }
            errors.increment();
            return true;
        }
    }
}
