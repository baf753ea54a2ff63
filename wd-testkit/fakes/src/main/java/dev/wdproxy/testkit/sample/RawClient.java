package dev.wdproxy.testkit.sample;

import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.spi.operation.Trait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.apache.thrift.transport.TTransportException;

/** Sends any method with any bytes, to a port on loopback. For one thread. */
public final class RawClient implements AutoCloseable {
    private final Socket socket;
    private final RawConnection connection;
    private int sequence;

    public RawClient(int port) throws TException {
        try {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setSoTimeout(60_000);
            connection = new RawConnection(socket);
        } catch (IOException e) {
            throw new TTransportException(e);
        }
    }

    /**
     * Returns the result struct; no bytes for a one-way call.
     *
     * @throws TException a declared exception or an application error, as Hive's client would
     */
    public byte[] call(String method, byte[] arguments) throws TException {
        connection.write(new TMessage(method, TMessageType.CALL, ++sequence), arguments);
        Operation operation = Operations.find(method).orElse(null);
        if (operation != null && operation.is(Trait.ONEWAY)) {
            return new byte[0];
        }
        TMessage header = connection.readHeader();
        byte[] result = connection.readBody();
        if (header.seqid != sequence || !header.name.equals(method)) {
            throw new IllegalStateException("the answer to " + method + " has the header " + header);
        }
        if (header.type == TMessageType.EXCEPTION) {
            throw TApplicationException.readFrom(new TBinaryProtocol(new TMemoryInputTransport(result)));
        }
        Field slot = operation == null || result[0] != TType.STRUCT
                ? null
                : operation.result().field(result[2]);
        if (slot != null && slot.id() != 0) {
            throw declared(slot, Arrays.copyOfRange(result, 3, result.length));
        }
        return result;
    }

    private static TException declared(Field slot, byte[] struct) throws TException {
        try {
            Object exception =
                    slot.type().struct().type().orElseThrow().getConstructor().newInstance();
            new TDeserializer().deserialize((TBase<?, ?>) exception, struct);
            return (TException) exception;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
