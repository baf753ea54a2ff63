package dev.wdproxy.distribution.benchmark;

import static com.google.common.base.Preconditions.checkState;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;

/** The calls that several workloads make. Each decodes its reply and compares it, field by field. */
final class Reads {
    static final int CONNECTIONS = 8;

    private Reads() {}

    static void table(ThriftClient client, Table expected) throws TException {
        Table table = client.get_table_req(new GetTableRequest(expected.getDbName(), expected.getTableName()))
                .getTable();
        checkState(expected.equals(table), "Expected %s, got %s", expected, table);
    }

    /** Gets the table back to back on several connections until the time is up, at least once on each. */
    static Work tables(Endpoint endpoint, Backend backend, Duration duration) throws Exception {
        Table expected = backend.table(endpoint.database());
        return Work.measure(endpoint, clock -> {
            long deadline = System.nanoTime() + duration.toNanos();
            return Work.onThreads(CONNECTIONS, () -> {
                long calls = 0;
                try (ThriftClient client = ThriftClient.connect(endpoint.port())) {
                    do {
                        table(client, expected);
                        calls++;
                    } while (System.nanoTime() - deadline < 0);
                }
                return calls;
            });
        });
    }

    /** Gets all partitions on one connection until the time is up, at least once. */
    static Work partitions(Endpoint endpoint, Backend backend, Duration duration) throws Exception {
        try (ThriftClient client = ThriftClient.connect(endpoint.port())) {
            return Work.measure(endpoint, clock -> {
                long calls = 0;
                do {
                    List<Partition> partitions =
                            client.get_partitions(endpoint.database(), backend.partitionedTable(), (short) -1);
                    // Checking takes long enough to hide part of the difference between targets.
                    clock.stop();
                    check(partitions, backend, endpoint.database());
                    clock.start();
                    calls++;
                } while (clock.elapsed().compareTo(duration) < 0);
                return calls;
            });
        }
    }

    /** Lists the databases, which must be those of the first so many metastores. */
    static Work databases(Endpoint endpoint, ThriftClient client, int metastores) throws Exception {
        List<String> expected = IntStream.range(0, metastores)
                .mapToObj(Setup::database)
                .sorted()
                .toList();
        return Work.measure(endpoint, clock -> {
            List<String> names = client.get_all_databases().stream().sorted().toList();
            checkState(expected.equals(names), "Expected %s, got %s", expected, names);
            return 1;
        });
    }

    /** Reads a reply as far as its list's first element, for one that is checked as it arrives. */
    static void beginList(TProtocol in, int size) throws TException {
        if (in.readMessageBegin().type == TMessageType.EXCEPTION) {
            throw TApplicationException.readFrom(in);
        }
        if (in.readFieldBegin().id != 0) {
            // Each of Hive's exceptions has just a message.
            MetaException failure = new MetaException();
            failure.read(in);
            throw failure;
        }
        int found = in.readListBegin().size;
        checkState(found == size, "Expected a list of %s, got one of %s", size, found);
    }

    /** Has partition-pushdown find the first so many partitions of a canned table that has {@code count}. */
    static void filteredPartitions(ThriftClient client, String database, int matches, int count) throws TException {
        String filter = "batch < \"" + Catalog.value(matches) + "\"";
        client.send_get_partitions_by_filter(database, PartitionBytes.table(count), filter, (short) -1);
        beginList(client.getInputProtocol(), matches);
        new PartitionBytes(database, count)
                .checkFirst(matches, client.getInputProtocol().getTransport());
    }

    private static void check(List<Partition> partitions, Backend backend, String database) {
        checkState(partitions.size() == backend.partitions(), "Got %s partitions", partitions.size());
        for (int i = 0; i < partitions.size(); i++) {
            Partition expected = backend.partition(database, i);
            checkState(expected.equals(partitions.get(i)), "Expected %s, got %s", expected, partitions.get(i));
        }
    }
}
