package dev.wdproxy.runtime.chain;

import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Destination;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.thrift.TException;

/** Runs calls side by side. A late one is left to its deadline, at which its connection is closed. */
record FanOut(ExecutorService workers) {
    List<Chain.Answer> run(Chain chain, List<Call> calls) {
        List<Future<Reply>> running = calls.stream()
                .map(call -> workers.submit(() -> chain.proceed(call)))
                .toList();
        List<Chain.Answer> answers = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            try {
                Reply reply = await(running.get(i), ((ByteCall) calls.get(i)).route());
                answers.add(() -> reply);
            } catch (TException e) {
                answers.add(() -> {
                    throw e;
                });
            }
        }
        return answers;
    }

    private static Reply await(Future<Reply> leg, Destination route) throws TException {
        try {
            return leg.get(route.deadline() - Watchdog.now(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TException failure) {
                throw failure;
            }
            throw new IllegalStateException("a leg of a fan-out broke down", e);
        } catch (TimeoutException e) {
            Metastore metastore = route.metastore();
            throw metastore == null
                    ? new ProxyException("no answer came in time", e)
                    : new MetastoreUnavailableException(metastore, "it did not answer in time", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProxyException("the call was interrupted", e);
        }
    }
}
