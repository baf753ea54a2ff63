package dev.wdproxy.testkit.fake;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransportException;

/** A connection without a socket: a flush has the call served on the client's own thread. */
final class InProcessTransport extends TIOStreamTransport {
    private final ByteArrayOutputStream call;
    private final Connection server;
    private boolean connected = true;

    InProcessTransport(Connection server) throws TTransportException {
        this(server, new ByteArrayOutputStream());
    }

    private InProcessTransport(Connection server, ByteArrayOutputStream call) throws TTransportException {
        super(InputStream.nullInputStream(), call);
        this.server = server;
        this.call = call;
    }

    @Override
    public void flush() throws TTransportException {
        TProtocol in = new TBinaryProtocol(new TIOStreamTransport(new ByteArrayInputStream(call.toByteArray())));
        call.reset();
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        try {
            connected = connected && server.serveCall(in, reply);
        } catch (IOException | TException e) {
            throw new TTransportException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TTransportException(e);
        }
        inputStream_ = new ByteArrayInputStream(reply.toByteArray());
    }
}
