package dev.wdproxy.distribution.benchmark;

import com.facebook.fb303.FacebookService.getCounter_args;
import com.facebook.fb303.FacebookService.getCounter_result;
import com.facebook.fb303.FacebookService.getStatus_result;
import com.facebook.fb303.FacebookService.getVersion_result;
import com.facebook.fb303.fb_status;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_databases_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_req_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.set_ugi_result;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransportException;

/** A backend that answers from ready bytes, so that the proxy's cost is what a benchmark sees. */
public final class CannedMetastore {
    /** Small enough that a new connection is cheap. */
    private static final int REQUEST_BUFFER = 1024;

    private static final int REPLY_BUFFER = 64 * 1024;

    /** Reads a call's arguments, and chooses the reply. */
    private interface Answer {
        Body to(TProtocol arguments) throws TException;
    }

    private interface Body {
        void write(OutputStream out) throws IOException;
    }

    private final Multiset<Integer> openByPort = ConcurrentHashMultiset.create();
    private final Map<String, Answer> answers;

    private CannedMetastore(Duration listingDelay) throws TException {
        get_table_req_result result = new get_table_req_result();
        result.setSuccess(new GetTableResult(Catalog.table(Catalog.DATABASE)));
        Body table = ready(result);
        Body databases = ready(new get_all_databases_result(List.of(Catalog.DATABASE), null));
        answers = Map.of(
                "getVersion", always(ready(new getVersion_result("4.0.1"))),
                "getStatus", always(ready(new getStatus_result(fb_status.ALIVE))),
                "set_ugi", always(ready(new set_ugi_result(List.of(), null))),
                "get_database",
                        always(ready(new get_database_result(new Database("default", "", "", Map.of()), null, null))),
                "get_all_databases",
                        always(out -> {
                            Uninterruptibles.sleepUninterruptibly(listingDelay);
                            databases.write(out);
                        }),
                "get_table_req",
                        in -> {
                            GetTableRequest request =
                                    read(new get_table_req_args(), in).getReq();
                            expect(Catalog.DATABASE, request.getDbName());
                            expect(Catalog.TABLE, request.getTblName());
                            return table;
                        },
                "get_partitions",
                        in -> {
                            get_partitions_args arguments = read(new get_partitions_args(), in);
                            expect(Catalog.DATABASE, arguments.getDb_name());
                            return new PartitionBytes(Catalog.DATABASE, PartitionBytes.count(arguments.getTbl_name()))
                                    ::write;
                        },
                "getCounter",
                        in -> {
                            Integer port = Integer.valueOf(
                                    read(new getCounter_args(), in).getKey());
                            return ready(new getCounter_result(openByPort.count(port)));
                        });
    }

    /** The arguments are the number of ports, and the milliseconds that a listing takes. */
    public static void main(String[] args) throws IOException, TException {
        CannedMetastore metastore = new CannedMetastore(Duration.ofMillis(Long.parseLong(args[1])));
        Listener.serve(Integer.parseInt(args[0]), connection -> {
            metastore.openByPort.add(connection.getLocalPort());
            try {
                metastore.serve(connection);
            } finally {
                metastore.openByPort.remove(connection.getLocalPort());
            }
        });
    }

    private void serve(Socket connection) throws IOException, TException {
        OutputStream out = new BufferedOutputStream(connection.getOutputStream(), REPLY_BUFFER);
        TProtocol protocol = new TBinaryProtocol(
                new TIOStreamTransport(new BufferedInputStream(connection.getInputStream(), REQUEST_BUFFER), out));
        while (true) {
            TMessage call;
            try {
                call = protocol.readMessageBegin();
            } catch (TTransportException closed) {
                return;
            }
            if (call.name.equals("shutdown")) {
                // It has no reply, and the client closes the connection.
                TProtocolUtil.skip(protocol, TType.STRUCT);
                continue;
            }
            try {
                Body reply =
                        answers.getOrDefault(call.name, in -> unknown(call, in)).to(protocol);
                protocol.writeMessageBegin(new TMessage(call.name, TMessageType.REPLY, call.seqid));
                reply.write(out);
            } catch (TApplicationException refusal) {
                protocol.writeMessageBegin(new TMessage(call.name, TMessageType.EXCEPTION, call.seqid));
                refusal.write(protocol);
            }
            protocol.getTransport().flush();
        }
    }

    private static Body unknown(TMessage call, TProtocol in) throws TException {
        TProtocolUtil.skip(in, TType.STRUCT);
        throw new TApplicationException(
                TApplicationException.UNKNOWN_METHOD, "Invalid method name: '" + call.name + "'");
    }

    private static void expect(String expected, String name) throws TApplicationException {
        if (!expected.equals(name)) {
            throw new TApplicationException("No ready reply for " + name);
        }
    }

    private static <A extends TBase<?, ?>> A read(A arguments, TProtocol in) throws TException {
        arguments.read(in);
        return arguments;
    }

    private static Body ready(TBase<?, ?> result) throws TException {
        byte[] bytes = new TSerializer().serialize(result);
        return out -> out.write(bytes);
    }

    private static Answer always(Body reply) {
        return in -> {
            TProtocolUtil.skip(in, TType.STRUCT);
            return reply;
        };
    }
}
