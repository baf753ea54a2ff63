package dev.wdproxy.distribution.benchmark;

import com.google.common.base.Stopwatch;
import com.google.common.math.StatsAccumulator;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;

/** A reply several times the size of the heap. Waggle Dance, which holds a reply as objects, cannot take part. */
final class MillionPartitions implements Workload {
    private static final int FEWEST = 100_000;
    private static final int MOST = 1_000_000;
    private static final List<Integer> COUNTS = List.of(FEWEST, 300_000, MOST);
    private static final Duration PAUSE = Duration.ofMillis(10);
    private static final Figure SMALL_CALLS = Figure.plain("Small calls beside the 1,000,000", "%,.0f");
    private static final Figure SLOWEST = Figure.plain("The slowest of them, ms", "%,.1f");

    @Override
    public String name() {
        return "million";
    }

    @Override
    public String title() {
        return "1,000,000 partitions in a 256 MB heap, with small calls beside them";
    }

    @Override
    public boolean suits(String target) {
        return !target.equals(WaggleDance.NAME);
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.linear("a partition", "one of 100,000", seconds(FEWEST), seconds(MOST), (double) MOST / FEWEST),
                Goal.of("No small call takes 1,000 ms", SLOWEST, millis -> millis < 1000)
                        .inEveryRound());
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        Backend backend = bench.canned();
        return schedule.atMost(1, 3)
                .run(bench.startAll(backend.setup().withSmallHeap()), endpoint -> turn(endpoint, backend));
    }

    private static Sample turn(Endpoint endpoint, Backend backend) throws Exception {
        Sample sample = new Sample();
        try (ThriftClient large = ThriftClient.connect(endpoint.port());
                ThriftClient small = ThriftClient.connect(endpoint.port())) {
            Table table = backend.table(endpoint.database());
            Reads.table(small, table);
            for (int count : COUNTS) {
                FutureTask<Duration> reply = new FutureTask<>(() -> stream(large, endpoint.database(), count));
                new Thread(reply).start();
                StatsAccumulator millis = new StatsAccumulator();
                do {
                    Stopwatch clock = Stopwatch.createStarted();
                    Reads.table(small, table);
                    millis.add(clock.elapsed().toNanos() / 1e6);
                    Thread.sleep(PAUSE.toMillis());
                } while (!reply.isDone());
                sample.with(seconds(count), reply.get().toNanos() / 1e9);
                if (count == MOST) {
                    sample.with(SMALL_CALLS, (double) millis.count()).with(SLOWEST, millis.max());
                }
            }
        }
        return sample;
    }

    private static Duration stream(ThriftClient client, String database, int count) throws TException {
        PartitionBytes expected = new PartitionBytes(database, count);
        Stopwatch clock = Stopwatch.createStarted();
        client.send_get_partitions(database, PartitionBytes.table(count), (short) -1);
        TProtocol in = client.getInputProtocol();
        if (in.readMessageBegin().type == TMessageType.EXCEPTION) {
            throw TApplicationException.readFrom(in);
        }
        expected.check(in.getTransport());
        in.readMessageEnd();
        return clock.elapsed();
    }

    private static Figure seconds(int count) {
        return new Figure(String.format(Locale.ROOT, "%,d partitions, s", count), "%.2f", count == MOST);
    }
}
