package dev.wdproxy.testkit.fake;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.apache.thrift.transport.layered.TFramedTransport;

/** A fake's transport and protocol. */
record Encoding(boolean framed, boolean compact) {
    /** Hive's default for {@code server.max.message.size}. */
    private static final int LIMIT = 100 * 1024 * 1024;

    TProtocol reading(Socket socket) throws IOException, TTransportException {
        return over(new TIOStreamTransport(limits(), new BufferedInputStream(socket.getInputStream())));
    }

    TProtocol writing(OutputStream out) throws TTransportException {
        return over(new TIOStreamTransport(limits(), out));
    }

    private static TConfiguration limits() {
        return new TConfiguration(Integer.MAX_VALUE, LIMIT, TConfiguration.DEFAULT_RECURSION_DEPTH);
    }

    private TProtocol over(TTransport stream) throws TTransportException {
        TTransport transport = framed ? new TFramedTransport(stream, LIMIT) : stream;
        return compact
                ? new TCompactProtocol(transport, LIMIT, LIMIT)
                : new TBinaryProtocol(transport, LIMIT, LIMIT, true, true);
    }
}
