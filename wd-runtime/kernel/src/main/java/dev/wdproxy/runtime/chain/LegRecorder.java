package dev.wdproxy.runtime.chain;

import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.RecordedLeg;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Outcome;
import dev.wdproxy.spi.Reply;
import java.util.Optional;
import org.apache.thrift.TException;

/** Stands ahead of the guards. It sends what no router has placed to the primary, and records each leg. */
record LegRecorder(Optional<Metastore> primary) implements Interceptor {
    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        ByteCall routed = (ByteCall) call;
        if (routed.route().metastore() == null) {
            routed = routed.to(primary.orElseThrow(
                    () -> new CallRefusedException("the call is for the primary metastore, and none is configured")));
        }
        if (routed.route().checkOnly()) {
            return chain.proceed(routed);
        }
        RecordedLeg trip = new RecordedLeg(routed.metastore().orElseThrow(), call.operation());
        routed.exchange().record(trip);
        Outcome outcome = Outcome.FAILED;
        try {
            Reply reply = chain.proceed(routed);
            outcome = Outcome.ANSWERED;
            return reply;
        } catch (TException e) {
            outcome = Outcome.of(e);
            throw e;
        } finally {
            trip.end(outcome);
        }
    }
}
