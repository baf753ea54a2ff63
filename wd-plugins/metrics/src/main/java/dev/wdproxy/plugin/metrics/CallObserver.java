package dev.wdproxy.plugin.metrics;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Leg;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Outcome;
import dev.wdproxy.spi.Reply;
import io.prometheus.client.Histogram;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;

/** Counts a call and its legs. It is on every call's path, so it finds series by index and never by their labels. */
final class CallObserver implements Interceptor {
    private final ByOperation<CallSeries.Tally> calls;
    private final ByOperation<Histogram.Child> replySizes;
    private final Map<Metastore, ByOperation<CallSeries.Tally>> legs = new HashMap<>();

    CallObserver(CallSeries series, List<Metastore> metastores) {
        calls = new ByOperation<>(series::calls);
        replySizes = new ByOperation<>(series::replySizes);
        for (Metastore metastore : metastores) {
            legs.put(metastore, new ByOperation<>(operation -> series.legs(metastore, operation)));
        }
    }

    @Override
    public Reply intercept(Call call, Chain chain) throws TException {
        long start = System.nanoTime();
        Outcome outcome = Outcome.FAILED;
        try {
            Reply reply = chain.proceed(call);
            outcome = Outcome.ANSWERED;
            replySizes.get(call.operation()).observe((double) reply.size());
            return reply;
        } catch (TException e) {
            outcome = Outcome.of(e);
            throw e;
        } finally {
            calls.get(call.operation()).add(outcome, System.nanoTime() - start);
            count(call.legs());
        }
    }

    private void count(List<Leg> finished) {
        // By index, which needs no iterator.
        for (int i = 0; i < finished.size(); i++) {
            Leg leg = finished.get(i);
            requireNonNull(legs.get(leg.metastore()))
                    .get(leg.operation())
                    .add(leg.outcome(), leg.duration().toNanos());
        }
    }
}
