package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Jvm;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/** A running {@link CannedMetastore}. To a proxy, each of its ports is a metastore. */
record CannedBackend(List<Integer> ports, Child process) implements Backend, AutoCloseable {
    static final int PARTITIONS = 100_000;

    /** It lists {@link Catalog#DATABASE}, and so many more. */
    static CannedBackend start(int ports, Duration listingDelay, int moreDatabases, Path folder)
            throws IOException, InterruptedException {
        List<String> arguments =
                List.of(String.valueOf(ports), String.valueOf(listingDelay.toMillis()), String.valueOf(moreDatabases));
        Child process = Jvm.ofThisModule()
                .options("-Xmx2g")
                .start("backend", folder, CannedMetastore.class.getName(), arguments);
        return new CannedBackend(Listener.awaitPorts(process), process);
    }

    @Override
    public Setup setup() {
        return Setup.of(ports);
    }

    /** For a workload in which no two targets may share a port: the pair of ports with this index. */
    Setup setup(int pair) {
        return Setup.of(ports.subList(2 * pair, 2 * pair + 2));
    }

    @Override
    public Table table(String database) {
        return Catalog.table(database);
    }

    @Override
    public String partitionedTable() {
        return PartitionBytes.table(PARTITIONS);
    }

    @Override
    public int partitions() {
        return PARTITIONS;
    }

    @Override
    public Partition partition(String database, int index) {
        return Catalog.partition(database, partitionedTable(), index);
    }

    /** The connections that are open to a port, not counting the one that asks. */
    long connections(int port) throws TException {
        return counter(port, String.valueOf(port)) - 1;
    }

    /** The listings of databases that have arrived since the last time. */
    long takeListings() throws TException {
        return counter(ports.get(0), CannedMetastore.LISTINGS);
    }

    /** The most slow calls that have run at once since the last time. */
    long takeMostSlowCalls() throws TException {
        return counter(ports.get(0), CannedMetastore.MOST_SLOW_CALLS);
    }

    private static long counter(int port, String key) throws TException {
        try (ThriftClient client = ThriftClient.connect(port)) {
            return client.getCounter(key);
        }
    }

    /** From now on the kernel accepts connections and bytes for it, and nothing answers. */
    void freeze(Path log) throws IOException, InterruptedException {
        String pid = String.valueOf(process.handle().pid());
        Child.run("kill", new ProcessBuilder("sh", "-c", "kill -STOP \"$0\"", pid), log);
    }

    @Override
    public void close() {
        process.close();
    }
}
