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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetPartitionsResponse;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_databases_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_tables_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_tables_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_config_value_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_config_value_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partition_names_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partition_names_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_by_filter_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_by_filter_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_by_names_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_with_specs_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_partitions_with_specs_result;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_meta_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_meta_result;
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
    /** Getting this table takes {@link #SLOW_CALL}. */
    static final String SLOW_TABLE = "slow";

    static final Duration SLOW_CALL = Duration.ofSeconds(1);

    // Keys of getCounter. Any other is a port, whose open connections are counted.
    static final String LISTINGS = "listings";
    static final String MOST_SLOW_CALLS = "most slow calls";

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
    private final AtomicLong listings = new AtomicLong();
    private final AtomicLong slowCalls = new AtomicLong();
    private final AtomicLong mostSlowCalls = new AtomicLong();
    private final Map<String, Body> madeOnce = new HashMap<>();
    private final Map<String, Answer> answers = new HashMap<>();

    private CannedMetastore(Duration listingDelay, int moreDatabases) throws TException {
        answers.put("getVersion", always(ready(new getVersion_result("4.0.1"))));
        answers.put("getStatus", always(ready(new getStatus_result(fb_status.ALIVE))));
        answers.put("set_ugi", always(ready(new set_ugi_result(List.of(), null))));
        answers.put("get_config_value", in -> {
            String value = read(new get_config_value_args(), in).getDefaultValue();
            return ready(new get_config_value_result(value, null));
        });
        answers.put("getCounter", in -> {
            String key = read(new getCounter_args(), in).getKey();
            return ready(new getCounter_result(
                    switch (key) {
                        case LISTINGS -> listings.getAndSet(0);
                        case MOST_SLOW_CALLS -> mostSlowCalls.getAndSet(0);
                        default -> openByPort.count(Integer.valueOf(key));
                    }));
        });
        addDatabases(listingDelay, moreDatabases);
        addTables();
        addPartitions();
    }

    private void addDatabases(Duration listingDelay, int more) throws TException {
        List<String> names = Stream.concat(
                        Stream.of(Catalog.DATABASE), IntStream.range(0, more).mapToObj(Catalog::moreDatabase))
                .toList();
        Body databases = ready(new get_all_databases_result(names, null));
        answers.put("get_all_databases", always(out -> {
            listings.incrementAndGet();
            Uninterruptibles.sleepUninterruptibly(listingDelay);
            databases.write(out);
        }));
        answers.put(
                "get_database",
                always(ready(new get_database_result(new Database("default", "", "", Map.of()), null, null))));
    }

    private void addTables() throws TException {
        Body usual = table(Catalog.TABLE);
        answers.put("get_table_req", in -> {
            GetTableRequest request = read(new get_table_req_args(), in).getReq();
            expect(Catalog.DATABASE, request.getDbName());
            String name = request.getTblName();
            if (name.equals(SLOW_TABLE)) {
                mostSlowCalls.accumulateAndGet(slowCalls.incrementAndGet(), Math::max);
                Uninterruptibles.sleepUninterruptibly(SLOW_CALL);
                slowCalls.decrementAndGet();
            }
            if (name.equals(Catalog.LARGE_VIEW)) {
                return once(
                        name,
                        () -> new get_table_req_result(
                                new GetTableResult(Catalog.largeView(Catalog.DATABASE)), null, null));
            }
            return name.equals(Catalog.TABLE) ? usual : table(name);
        });
        answers.put("get_all_tables", in -> {
            int count = ManyTables.count(read(new get_all_tables_args(), in).getDb_name());
            return once("names of tables " + count, () -> new get_all_tables_result(ManyTables.names(count), null));
        });
        answers.put("get_table_meta", in -> {
            int count = ManyTables.count(read(new get_table_meta_args(), in).getDb_patterns());
            return once("meta of tables " + count, () -> new get_table_meta_result(ManyTables.meta(count), null));
        });
    }

    private void addPartitions() throws TException {
        answers.put("get_partitions", in -> {
            get_partitions_args arguments = read(new get_partitions_args(), in);
            return partitions(arguments.getDb_name(), arguments.getTbl_name())::write;
        });
        Body refusal = ready(new get_partitions_by_filter_result(
                null, new MetaException("Filtering is supported only on partition keys of type string"), null));
        answers.put("get_partitions_by_filter", in -> {
            get_partitions_by_filter_args arguments = read(new get_partitions_by_filter_args(), in);
            return arguments.getFilter().isEmpty()
                    ? partitions(arguments.getDb_name(), arguments.getTbl_name())::write
                    : refusal;
        });
        answers.put("get_partitions_by_names", in -> {
            get_partitions_by_names_args arguments = read(new get_partitions_by_names_args(), in);
            PartitionBytes partitions = partitions(arguments.getDb_name(), arguments.getTbl_name());
            return out -> partitions.write(out, arguments.getNames());
        });
        answers.put("get_partitions_with_specs", in -> {
            int count = PartitionBytes.count(
                    read(new get_partitions_with_specs_args(), in).getRequest().getTblName());
            return once("spec " + count, () -> {
                GetPartitionsResponse response = new GetPartitionsResponse();
                response.addToPartitionSpec(Catalog.spec(count));
                return new get_partitions_with_specs_result(response, null);
            });
        });
        answers.put("get_partition_names", in -> {
            int count = PartitionBytes.count(
                    read(new get_partition_names_args(), in).getTbl_name());
            return once("names of partitions " + count, () -> {
                get_partition_names_result result = new get_partition_names_result();
                IntStream.range(0, count).forEach(index -> result.addToSuccess("batch=" + Catalog.value(index)));
                return result;
            });
        });
    }

    private static Body table(String name) throws TException {
        Table table = Catalog.table(Catalog.DATABASE);
        table.setTableName(name);
        return ready(new get_table_req_result(new GetTableResult(table), null, null));
    }

    private static PartitionBytes partitions(String database, String table) throws TException {
        expect(Catalog.DATABASE, database);
        return new PartitionBytes(Catalog.DATABASE, PartitionBytes.count(table));
    }

    /** For a large reply, whose size only a call tells. */
    private synchronized Body once(String key, Supplier<TBase<?, ?>> result) throws TException {
        Body body = madeOnce.get(key);
        if (body == null) {
            body = ready(result.get());
            madeOnce.put(key, body);
        }
        return body;
    }

    /** The arguments are the number of ports, the milliseconds that a listing takes, and the number of more databases. */
    public static void main(String[] args) throws IOException, TException {
        CannedMetastore metastore =
                new CannedMetastore(Duration.ofMillis(Long.parseLong(args[1])), Integer.parseInt(args[2]));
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
