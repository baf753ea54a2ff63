package dev.wdproxy.runtime.listener;

import dev.wdproxy.runtime.message.Exchange;
import dev.wdproxy.runtime.message.Failures;
import dev.wdproxy.runtime.message.Failures.Response;
import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.ThriftStream;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Rejection.Reason;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.spi.operation.Trait;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TTransportException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one client's calls from a stream, and writes their answers. */
record CallServer(
        Socket socket,
        ClientHandshake handshake,
        DisconnectDetector disconnect,
        Watchdog.Watch watch,
        Listener.Shared shared) {
    private static final Logger LOG = LoggerFactory.getLogger(CallServer.class);
    private static final long LINGER_NANOS = Duration.ofSeconds(5).toNanos();

    /** Refuses the first call of a client over the connection limit. Closing without a reply would look like an outage. */
    void refuseOverLimit(ThriftStream stream, Scratch scratch) throws TException {
        TMessage header = stream.readHeader();
        String reason = "wd has " + shared.limits().maxConnections() + " clients already (clients.max-connections)";
        shared.dispatcher().reject(handshake.caller(), Operations.find(header.name), Reason.NO_ROOM);
        respondBeforeClosing(stream, header, new CallRefusedException(reason), scratch);
    }

    void serveCall(ThriftStream stream, Scratch scratch) throws TException {
        startTransfer();
        TMessage header = stream.readHeader();
        if (header.type != TMessageType.CALL && header.type != TMessageType.ONEWAY) {
            throw new TProtocolException(TProtocolException.INVALID_DATA, "it sent a message that is not a call");
        }
        Session session = handshake.session();
        Optional<Operation> operation = Operations.find(header.name);
        Response response;
        try {
            Bytes arguments = readArguments(stream, operation, scratch);
            watch.pause();
            if (operation.isPresent()) {
                response = dispatch(operation.get(), arguments, new Exchange(session, scratch, disconnect));
            } else {
                shared.dispatcher().reject(handshake.caller(), operation, Reason.UNKNOWN_METHOD);
                response = unknownMethod(header, scratch);
            }
        } catch (ProxyException e) {
            response = failure(header, e, scratch);
        } catch (TProtocolException e) {
            String limit = e.getType() == TProtocolException.SIZE_LIMIT ? " (clients.max-request-size)" : "";
            TException refusal = new CallRefusedException("the request cannot be read: " + e.getMessage() + limit);
            respondBeforeClosing(stream, header, refusal, scratch);
            throw e;
        }
        // Old fb303 clients mark a one-way call as an ordinary one, but do not read a reply.
        if (header.type != TMessageType.ONEWAY
                && !(operation.isPresent() && operation.get().is(Trait.ONEWAY))) {
            respond(stream, header, response, scratch);
        } else {
            startTransfer();
            stream.flush();
        }
        watch.pause();
    }

    private Response dispatch(Operation operation, Bytes arguments, Exchange exchange) throws TException {
        disconnect.setInCall(true);
        try {
            return shared.dispatcher().dispatch(operation, arguments, exchange);
        } finally {
            disconnect.setInCall(false);
        }
    }

    private Bytes readArguments(ThriftStream stream, Optional<Operation> operation, Scratch scratch) throws TException {
        try {
            return stream.readBody(scratch, shared.limits().maxRequestSize().bytes());
        } catch (ProxyException e) {
            shared.dispatcher().reject(handshake.caller(), operation, Reason.NO_ROOM);
            throw e;
        } catch (TProtocolException e) {
            boolean tooLarge = e.getType() == TProtocolException.SIZE_LIMIT;
            shared.dispatcher().reject(handshake.caller(), operation, tooLarge ? Reason.TOO_LARGE : Reason.MALFORMED);
            throw e;
        }
    }

    private void respond(ThriftStream stream, TMessage call, Response response, Scratch scratch) throws TException {
        startTransfer();
        try {
            stream.write(new TMessage(call.name, response.type(), call.seqid), response.body(), scratch);
        } catch (ProxyException unsent) {
            Response failure = failure(call, unsent, scratch);
            stream.write(new TMessage(call.name, failure.type(), call.seqid), failure.body(), scratch);
        }
    }

    /** Replies to a partly read call. A transport layer may fail on that, which must not hide the original reason. */
    private void respondBeforeClosing(ThriftStream stream, TMessage call, TException reason, Scratch scratch)
            throws TException {
        try {
            respond(stream, call, failure(call, reason, scratch), scratch);
        } catch (TTransportException e) {
            LOG.debug("The client may not have got its last answer", e);
        }
        linger();
    }

    private static Response failure(TMessage call, TException reason, Scratch scratch) throws TException {
        Optional<Operation> operation = Operations.find(call.name);
        return operation.isPresent() ? Failures.encode(operation.get(), reason, scratch) : unknownMethod(call, scratch);
    }

    /** Uses Thrift's exact message, which Spark and Trino match on. */
    private static Response unknownMethod(TMessage call, Scratch scratch) throws TException {
        String text = "Invalid method name: " + Names.quoted(call.name);
        return Failures.encode(new TApplicationException(TApplicationException.UNKNOWN_METHOD, text), scratch);
    }

    private void startTransfer() {
        watch.until(Watchdog.now() + shared.limits().transferTimeout().toNanos());
    }

    /** Discards further input. Closing while the client still sends would reset the connection, and lose the reply. */
    private void linger() {
        watch.until(Watchdog.now() + LINGER_NANOS);
        try {
            socket.shutdownOutput();
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            LOG.debug("The client left", e);
        }
    }
}
