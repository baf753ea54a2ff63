package dev.wdproxy.runtime.chain;

import dev.wdproxy.runtime.backend.ContextLoader;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Exchange;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Trait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.thrift.TException;

/** Runs calls in parallel. One that times out is not cancelled, and ends at its own deadline. */
record FanOut(ExecutorService workers) {
    List<Chain.Answer> run(Chain chain, List<Call> calls) {
        List<Future<Reply>> running = calls.stream()
                .map(call -> workers.submit(() -> chain.proceed(call)))
                .toList();
        List<Chain.Answer> answers = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            try {
                Reply reply = await(running.get(i), (ByteCall) calls.get(i));
                answers.add(() -> reply);
            } catch (TException e) {
                Chain.Answer failure = () -> {
                    throw e;
                };
                if (calls.get(i).isCheck() && !(e instanceof DefaultGuard.Passed)) {
                    // A call passes a check only if all its legs do, whichever answer the router looks at first.
                    return Collections.nCopies(calls.size(), failure);
                }
                answers.add(failure);
            }
        }
        return answers;
    }

    /** The copy has its own memory, spill file and session, so it goes on after the client's call has ended. */
    Future<?> inBackground(ByteCall read, Consumer<Call> work) throws TException {
        if (read.operation().kind() != Kind.READ) {
            throw new IllegalArgumentException("only a read may outlast its client's call, not " + read.operation());
        }
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        Scratch scratch = read.exchange().scratch().newScratch();
        try {
            Call copy = copy(read, read.exchange().detached(scratch));
            return workers.submit(() -> {
                ContextLoader scope = new ContextLoader(loader);
                try (scope;
                        scratch) {
                    work.accept(copy);
                }
            });
        } catch (TException | RuntimeException e) {
            scratch.close();
            throw e;
        }
    }

    private static Call copy(ByteCall read, Exchange exchange) throws TException {
        Output arguments = exchange.scratch().newOutput(read.size());
        read.bytes().copyTo(arguments);
        ByteCall copy = ByteCall.of(read.operation(), arguments.finish(), exchange);
        exchange.begin(copy);
        Metastore metastore = read.destination().metastore();
        Endpoint endpoint = read.destination().endpoint();
        Call routed = metastore == null ? copy : copy.to(metastore);
        routed = endpoint == null ? routed : routed.via(endpoint);
        return read.isAuthoritative() || !read.servesRead() ? routed.authoritative() : routed;
    }

    private static Reply await(Future<Reply> leg, ByteCall call) throws TException {
        try {
            return leg.get(call.destination().deadline() - Watchdog.now(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TException failure) {
                throw failure;
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw new IllegalStateException("a leg of a fan-out broke down", e);
        } catch (TimeoutException e) {
            throw abandoned(call, "it did not answer in time", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw abandoned(call, "the call was interrupted", e);
        }
    }

    /** The leg is still running, so what it writes may yet be applied. */
    private static ProxyException abandoned(ByteCall call, String reason, Exception cause) {
        boolean unknown = !call.operation().is(Trait.RESENDABLE);
        Metastore metastore = call.destination().metastore();
        return metastore == null
                ? new ProxyException(
                        "no answer came in time" + (unknown ? MetastoreUnavailableException.OUTCOME_UNKNOWN : ""),
                        cause)
                : new MetastoreUnavailableException(metastore, reason, cause, unknown);
    }
}
