package dev.wdproxy.runtime.listener;

import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.memory.MemoryBudgetException;
import dev.wdproxy.runtime.memory.OutOfMemory;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Exchange;
import dev.wdproxy.runtime.message.Failures;
import dev.wdproxy.runtime.message.Failures.Response;
import dev.wdproxy.runtime.message.LegacyMethodAdapter;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Rejection;
import dev.wdproxy.spi.operation.Operation;
import jakarta.inject.Inject;
import java.util.Optional;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessageType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a client's message through the chain, and makes a response of whatever comes of it. */
public final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

    private final Generations generations;

    @Inject
    Dispatcher(Generations generations) {
        this.generations = generations;
    }

    Response dispatch(Operation operation, Bytes arguments, Exchange exchange) throws TException {
        try {
            return new Response(TMessageType.REPLY, run(operation, arguments, exchange));
        } catch (TException e) {
            OutOfMemory.rethrowFrom(e);
            return Failures.encode(operation, e, exchange.scratch());
        } catch (RuntimeException e) {
            OutOfMemory.rethrowFrom(e);
            LOG.error("wd broke down in {}", operation, e);
            return Failures.encode(
                    operation, new ProxyException("it broke down; its log has the cause"), exchange.scratch());
        } finally {
            // Only bytes are left to send, and a slow client must not keep other calls waiting for memory.
            exchange.scratch().memory().close();
        }
    }

    private Bytes run(Operation operation, Bytes arguments, Exchange exchange) throws TException {
        Operation lifted = LegacyMethodAdapter.liftOf(operation);
        Scratch scratch = exchange.scratch();
        ByteCall call;
        try {
            call = lifted == null
                    ? ByteCall.of(operation, arguments, exchange)
                    : ByteCall.of(
                            lifted, LegacyMethodAdapter.liftArguments(operation, lifted, arguments, scratch), exchange);
        } catch (TException e) {
            boolean noRoom = e instanceof ProxyException && !(e instanceof CallRefusedException);
            reject(
                    exchange.caller(),
                    Optional.of(operation),
                    noRoom ? Rejection.Reason.NO_ROOM : Rejection.Reason.MALFORMED);
            throw e;
        }
        if (lifted != null) {
            exchange.liftedFrom(operation);
        }
        Bytes result;
        try {
            result = generations.run(call).bytes();
        } catch (MemoryBudgetException e) {
            throw exchange.hasWritten()
                    ? new ProxyException(e.getMessage() + MetastoreUnavailableException.OUTCOME_UNKNOWN, e)
                    : e;
        }
        return lifted == null ? result : LegacyMethodAdapter.lowerResult(result, scratch);
    }

    /** Tells observers of a message that will not reach the chain. */
    void reject(Caller caller, Optional<Operation> operation, Rejection.Reason reason) throws TException {
        Rejection rejection = new Rejection(caller, operation, reason);
        generations.with(generation -> {
            generation.report(rejection);
            return rejection;
        });
    }
}
