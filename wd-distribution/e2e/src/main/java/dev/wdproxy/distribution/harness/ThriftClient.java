package dev.wdproxy.distribution.harness;

import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;

/** Hive's generated client on one loopback connection, with no limit on the size of a reply. */
public final class ThriftClient extends ThriftHiveMetastore.Client implements AutoCloseable {
    private ThriftClient(TSocket socket) {
        super(new TBinaryProtocol(socket));
    }

    public static ThriftClient connect(int port) throws TTransportException {
        TConfiguration limits = new TConfiguration();
        limits.setMaxMessageSize(Integer.MAX_VALUE);
        TSocket socket = new TSocket(limits, Loopback.HOST, port, Math.toIntExact(Child.PATIENCE.toMillis()));
        socket.open();
        return new ThriftClient(socket);
    }

    @Override
    public void close() {
        getInputProtocol().getTransport().close();
    }
}
