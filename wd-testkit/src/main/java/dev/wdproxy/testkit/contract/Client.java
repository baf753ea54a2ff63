package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Trait;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.contract.Observation.Arrival;
import dev.wdproxy.testkit.contract.Value.Struct;
import dev.wdproxy.testkit.sample.RawClient;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** One connection, with one call at a time. The probes report to it what happens to that call in the chain. */
final class Client {
    /** A plugin may admit one call at a time. It is then tried with fewer calls in flight, and never failed for it. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final RawClient connection;
    private final List<Arrival> arrivals = new CopyOnWriteArrayList<>();
    private volatile @Nullable TException failure;
    private volatile @Nullable Held held;

    Client(RawClient connection) {
        this.connection = connection;
    }

    Observation call(Request request) {
        Operation operation = request.operation();
        arrivals.clear();
        failure = null;
        byte[] reply = {TType.STOP};
        try {
            byte[] result =
                    connection.call(operation.name(), request.arguments().bytes());
            reply = operation.is(Trait.ONEWAY) ? reply : result;
        } catch (TTransportException e) {
            throw new AssertionError(request + " got no answer", e);
        } catch (TException e) {
            failure = Objects.requireNonNullElse(failure, e);
        }
        return new Observation(request, failure, Struct.of(reply, operation.result()), List.copyOf(arrivals));
    }

    /** Begins a call, which waits at one end of the chain until it is released. */
    Held hold(Request request, End end) {
        Held call = new Held(end);
        held = call;
        Future<?> unused = Threads.start(() -> {
            try {
                return call.result.complete(call(request));
            } catch (RuntimeException | AssertionError e) {
                return call.result.completeExceptionally(e);
            }
        });
        return call;
    }

    void reached(End end) {
        Held call = held;
        if (call != null && call.end == end) {
            call.arrived.complete(true);
            call.released.join();
        }
    }

    void arrived(Arrival arrival) {
        arrivals.add(arrival);
    }

    void failed(TException thrown) {
        failure = thrown;
    }

    /** The positions of the probes. */
    enum End {
        AHEAD_OF_PLUGINS,
        BEHIND_PLUGINS
    }

    /** A call in flight. */
    static final class Held {
        private final End end;
        private final CompletableFuture<Boolean> arrived = new CompletableFuture<>();
        private final CompletableFuture<Boolean> released = new CompletableFuture<>();
        private final CompletableFuture<Observation> result = new CompletableFuture<>();

        private Held(End end) {
            this.end = end;
        }

        /** Waits until it is held or has ended; false if it seems to be queueing behind another. */
        boolean settles() throws InterruptedException, ExecutionException {
            try {
                CompletableFuture.anyOf(arrived, result).get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
                return true;
            } catch (TimeoutException e) {
                return false;
            }
        }

        void release() {
            released.complete(true);
        }

        Observation finish() {
            release();
            return result.join();
        }
    }
}
