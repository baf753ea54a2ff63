package dev.wdproxy.distribution.benchmark;

import com.facebook.fb303.FacebookService.getStatus_result;
import com.facebook.fb303.FacebookService.getVersion_result;
import com.facebook.fb303.fb_status;
import com.google.common.io.ByteSource;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_databases_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_result;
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

/** A backend that answers from bytes encoded at its start, so that the proxy's cost is what a benchmark sees. */
public final class CannedMetastore {
    private static final int BUFFER = 64 * 1024;

    /** Reads a call's arguments, and says whether they are the ones that the ready reply answers. */
    private interface Arguments {
        boolean match(TProtocol in) throws TException;
    }

    private record Answer(Arguments arguments, ByteSource reply) {}

    private final Map<String, Answer> answers;

    private CannedMetastore() throws TException {
        get_table_req_result table = new get_table_req_result();
        table.setSuccess(new GetTableResult(Catalog.table(Catalog.DATABASE)));
        get_partitions_result partitions = new get_partitions_result();
        partitions.setSuccess(IntStream.range(0, Catalog.PARTITIONS)
                .mapToObj(index -> Catalog.partition(Catalog.DATABASE, index))
                .toList());

        answers = Map.of(
                "getVersion", always(new getVersion_result("4.0.1")),
                "getStatus", always(new getStatus_result(fb_status.ALIVE)),
                "set_ugi", always(new set_ugi_result(List.of(), null)),
                "get_all_databases", always(new get_all_databases_result(List.of(Catalog.DATABASE), null)),
                "get_table_req",
                        when(
                                get_table_req_args::new,
                                args -> isTheTable(
                                        args.getReq().getDbName(), args.getReq().getTblName()),
                                table),
                "get_partitions",
                        when(
                                get_partitions_args::new,
                                args -> isTheTable(args.getDb_name(), args.getTbl_name()),
                                partitions));
    }

    public static void main(String[] args) throws IOException, TException {
        Listener.serve(new CannedMetastore()::serve);
    }

    private void serve(Socket connection) throws IOException, TException {
        OutputStream out = new BufferedOutputStream(connection.getOutputStream(), BUFFER);
        TProtocol protocol = new TBinaryProtocol(
                new TIOStreamTransport(new BufferedInputStream(connection.getInputStream(), BUFFER), out));
        while (true) {
            TMessage call;
            try {
                call = protocol.readMessageBegin();
            } catch (TTransportException closed) {
                return;
            }
            Answer answer = answers.get(call.name);
            if (answer == null) {
                TProtocolUtil.skip(protocol, TType.STRUCT);
                refuse(
                        protocol,
                        call,
                        TApplicationException.UNKNOWN_METHOD,
                        "Invalid method name: '" + call.name + "'");
            } else if (answer.arguments().match(protocol)) {
                protocol.writeMessageBegin(new TMessage(call.name, TMessageType.REPLY, call.seqid));
                answer.reply().copyTo(out);
            } else {
                refuse(protocol, call, TApplicationException.UNKNOWN, "No ready reply to these arguments");
            }
            protocol.getTransport().flush();
        }
    }

    private static void refuse(TProtocol out, TMessage call, int type, String reason) throws TException {
        out.writeMessageBegin(new TMessage(call.name, TMessageType.EXCEPTION, call.seqid));
        new TApplicationException(type, reason).write(out);
    }

    private static boolean isTheTable(String database, String table) {
        return Catalog.DATABASE.equals(database) && Catalog.TABLE.equals(table);
    }

    private static Answer always(TBase<?, ?> result) throws TException {
        Arguments any = in -> {
            TProtocolUtil.skip(in, TType.STRUCT);
            return true;
        };
        return new Answer(any, ByteSource.wrap(new TSerializer().serialize(result)));
    }

    private static <A extends TBase<?, ?>> Answer when(Supplier<A> empty, Predicate<A> expected, TBase<?, ?> result)
            throws TException {
        Arguments matching = in -> {
            A arguments = empty.get();
            arguments.read(in);
            return expected.test(arguments);
        };
        return new Answer(matching, ByteSource.wrap(new TSerializer().serialize(result)));
    }
}
