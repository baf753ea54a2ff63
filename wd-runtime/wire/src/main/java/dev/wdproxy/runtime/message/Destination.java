package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.connect.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * Where a call is sent, and under which conditions.
 *
 * @param endpoint null for the main endpoint
 * @param deadline on the {@link Watchdog}'s clock
 * @param assumed the only kind of server that the call may be sent to; null for any
 */
public record Destination(
        @Nullable Metastore metastore,
        @Nullable Endpoint endpoint,
        long deadline,
        Check check,
        boolean authoritative,
        @Nullable AssumedServer assumed) {
    static final Destination UNDECIDED = new Destination(null, null, Watchdog.NEVER, Check.NONE, false, null);

    Destination to(Metastore target) {
        return new Destination(target, null, deadline, check, authoritative, assumed);
    }

    Destination via(Endpoint other) {
        if (!other.metastore().equals(metastore)) {
            throw new IllegalArgumentException("endpoint " + other.name() + " is not of the call's metastore");
        }
        return new Destination(metastore, other, deadline, check, authoritative, assumed);
    }

    Destination until(long time) {
        return new Destination(metastore, endpoint, Math.min(deadline, time), check, authoritative, assumed);
    }

    boolean isCheck() {
        return check == Check.GUARDS || check == Check.WHOLE_CALL;
    }

    Destination as(Check part) {
        return new Destination(metastore, endpoint, deadline, part, authoritative, assumed);
    }

    Destination asAuthoritative() {
        return new Destination(metastore, endpoint, deadline, check, true, assumed);
    }

    Destination assuming(AssumedServer server) {
        return new Destination(metastore, endpoint, deadline, check, authoritative, server);
    }

    /** A call's role in a check, which asks the guards about a call and must change nothing. */
    public enum Check {
        NONE,
        /** An interceptor asks the guards about the call. */
        GUARDS,
        /** A front door asks about the call, so it also passes admission, the router and the location check. */
        WHOLE_CALL,
        /** An interceptor makes the call while it handles another that is being checked. */
        SIDE_CALL
    }
}
