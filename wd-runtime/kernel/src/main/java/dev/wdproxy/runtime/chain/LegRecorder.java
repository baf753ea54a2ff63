package dev.wdproxy.runtime.chain;

import dev.wdproxy.runtime.message.AttributedRefusal;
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

/** Runs ahead of the guards. It sends unrouted calls to the primary, and records each leg for observers. */
record LegRecorder(Optional<Metastore> primary) implements Interceptor {
    /** The call itself, if the router has picked its metastore. */
    ByteCall routed(Call call) throws AttributedRefusal {
        ByteCall bytes = (ByteCall) call;
        return bytes.destination().metastore() != null
                ? bytes
                : bytes.to(primary.orElseThrow(() -> new AttributedRefusal(
                        new CallRefusedException("the call is for the primary metastore, and none is configured"))));
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        ByteCall routed = routed(call);
        if (routed.isCheck()) {
            return chain.proceed(routed);
        }
        RecordedLeg leg = new RecordedLeg(routed.metastore().orElseThrow(), call.operation());
        routed.exchange().record(leg);
        Outcome outcome = Outcome.FAILED;
        try {
            Reply reply = chain.proceed(routed);
            outcome = Outcome.ANSWERED;
            return reply;
        } catch (TException e) {
            outcome = Outcome.of(e);
            throw e;
        } finally {
            leg.end(outcome);
        }
    }
}
