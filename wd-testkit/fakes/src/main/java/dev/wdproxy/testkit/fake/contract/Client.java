package dev.wdproxy.testkit.fake.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;

/** Hive's generated client on its own socket, with the two flat table reads that it no longer has. For one thread. */
public final class Client extends ThriftHiveMetastore.Client implements AutoCloseable {
    private Client(TProtocol protocol) {
        super(protocol);
    }

    public static Client to(String uri) throws TException {
        return to(uri, false, false);
    }

    public static Client to(String uri, boolean framed, boolean compact) throws TException {
        URI address = URI.create(uri);
        TTransport transport = new TSocket(new TConfiguration(), address.getHost(), address.getPort(), 60_000);
        if (framed) {
            transport = new TFramedTransport(transport);
        }
        transport.open();
        return new Client(compact ? new TCompactProtocol(transport) : new TBinaryProtocol(transport));
    }

    /** Sends any struct as the arguments of any method, and returns the protocol at the start of the result. */
    public TProtocol call(String method, TBase<?, ?> arguments) throws TException {
        sendBase(method, arguments);
        if (iprot_.readMessageBegin().type == TMessageType.EXCEPTION) {
            throw TApplicationException.readFrom(iprot_);
        }
        return iprot_;
    }

    public Table flatGetTable(String database, String name) throws TException {
        call("get_table", new GetTableRequest(database, name)).readStructBegin();
        TBase<?, ?> value = List.<TBase<?, ?>>of(new Table(), new MetaException(), new NoSuchObjectException())
                .get(iprot_.readFieldBegin().id);
        value.read(iprot_);
        endResult();
        if (value instanceof TException exception) {
            throw exception;
        }
        return (Table) value;
    }

    public List<Table> flatGetTables(String database, List<String> names) throws TException {
        GetTablesRequest request = new GetTablesRequest(database);
        request.setTblNames(names);
        call("get_table_objects_by_name", request).readStructBegin();
        assertThat(iprot_.readFieldBegin().id).as("result field").isZero();
        List<Table> tables = new ArrayList<>();
        for (int left = iprot_.readListBegin().size; left > 0; left--) {
            Table table = new Table();
            table.read(iprot_);
            tables.add(table);
        }
        endResult();
        return tables;
    }

    private void endResult() throws TException {
        assertThat(iprot_.readFieldBegin().type).isEqualTo(TType.STOP);
        iprot_.readStructEnd();
        iprot_.readMessageEnd();
    }

    @Override
    public void close() {
        iprot_.getTransport().close();
    }
}
