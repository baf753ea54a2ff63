package dev.wdproxy.distribution.benchmark;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.thrift.TException;

/** One reply that is about as large as the proxy's heap: the cost of a byte. */
final class ManyPartitions implements Workload {
    @Override
    public String name() {
        return "partitions";
    }

    @Override
    public String title() {
        return Catalog.PARTITIONS + " partitions in one reply to get_partitions";
    }

    @Override
    public Unit unit() {
        return Unit.SECONDS_A_CALL;
    }

    @Override
    public Work run(Endpoint endpoint, Duration duration) throws TException {
        // Checking takes long enough to hide part of the difference between targets, so the clock stops for it.
        Stopwatch clock = Stopwatch.createUnstarted();
        long calls = 0;
        try (ThriftClient client = ThriftClient.connect(endpoint.port())) {
            do {
                clock.start();
                List<Partition> partitions = client.get_partitions(endpoint.database(), Catalog.TABLE, (short) -1);
                clock.stop();
                check(partitions, endpoint.database());
                calls++;
            } while (clock.elapsed().compareTo(duration) < 0);
        }
        return new Work(calls, clock.elapsed());
    }

    private static void check(List<Partition> partitions, String database) {
        checkState(partitions.size() == Catalog.PARTITIONS, "Got %s partitions", partitions.size());
        for (int i = 0; i < partitions.size(); i++) {
            Partition expected = Catalog.partition(database, i);
            checkState(expected.equals(partitions.get(i)), "Expected %s, got %s", expected, partitions.get(i));
        }
    }
}
