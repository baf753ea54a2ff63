package dev.wdproxy.runtime.listener;

import dev.wdproxy.runtime.generation.Entrance;
import dev.wdproxy.runtime.message.ByteReply;
import dev.wdproxy.runtime.message.Exchange;
import dev.wdproxy.runtime.message.Failures;
import dev.wdproxy.runtime.message.Failures.Response;
import dev.wdproxy.runtime.message.LegacyMethodAdapter;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.FrontDoor;
import dev.wdproxy.spi.Rejection;
import dev.wdproxy.spi.operation.Operation;
import jakarta.inject.Inject;
import java.util.Optional;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessageType;

/** Passes a client's message to the kernel, and turns the reply or the failure into a response. */
public final class Dispatcher {
    private final Entrance entrance;

    @Inject
    Dispatcher(Entrance entrance) {
        this.entrance = entrance;
    }

    Response dispatch(Operation operation, Bytes arguments, Exchange exchange) throws TException {
        try {
            ByteReply reply = entrance.run(operation, arguments, exchange);
            Bytes result = reply.operation().equals(operation)
                    ? reply.bytes()
                    : LegacyMethodAdapter.toLegacyResult(reply.bytes(), exchange.scratch());
            return new Response(TMessageType.REPLY, result);
        } catch (TException | RuntimeException e) {
            return Failures.encode(operation, Failures.of(operation, e, exchange), exchange.scratch());
        } finally {
            // Only bytes are left to send, and a slow client must not keep other calls waiting for memory.
            exchange.scratch().memory().close();
        }
    }

    /** Tells observers of a message that will not reach the chain. */
    void reject(Caller caller, Optional<Operation> operation, Rejection.Reason reason) throws TException {
        entrance.reject(new Rejection(caller, operation, reason, FrontDoor.THRIFT));
    }
}
