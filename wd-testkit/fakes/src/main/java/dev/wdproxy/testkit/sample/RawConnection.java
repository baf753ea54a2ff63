package dev.wdproxy.testkit.sample;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransportException;

/** Binary messages whose bodies stay bytes. It uses only Thrift's own code, and so is a check on wd's. */
final class RawConnection {
    private final ByteArrayOutputStream read = new ByteArrayOutputStream();
    private final TProtocol protocol;

    RawConnection(Socket socket) throws IOException, TException {
        socket.setTcpNoDelay(true);
        protocol = new TBinaryProtocol(
                new TIOStreamTransport(
                        new BufferedInputStream(socket.getInputStream()),
                        new BufferedOutputStream(socket.getOutputStream())) {
                    @Override
                    public int read(byte[] into, int offset, int length) throws TTransportException {
                        int count = super.read(into, offset, length);
                        RawConnection.this.read.write(into, offset, count);
                        return count;
                    }
                });
    }

    void write(TMessage header, byte[] body) throws TException {
        protocol.writeMessageBegin(header);
        protocol.getTransport().write(body);
        protocol.getTransport().flush();
    }

    TMessage readHeader() throws TException {
        return protocol.readMessageBegin();
    }

    byte[] readBody() throws TException {
        read.reset();
        TProtocolUtil.skip(protocol, TType.STRUCT);
        return read.toByteArray();
    }
}
