package dev.wdproxy.distribution.benchmark;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/** One user has more slow calls under way than a pool has connections. Another should not notice. */
final class Flood implements Workload {
    private static final int SLOW_CALLERS = 100;
    private static final Duration PAUSE = Duration.ofMillis(10);
    private static final Figure IDLE = Figure.plain("A read when idle, ms", "%,.2f");
    private static final Figure FLOODED = Figure.plain("A read in the flood, ms", "%,.2f");
    private static final Figure SLOWEST = Figure.plain("The slowest of those, ms", "%,.1f");
    private static final Figure ALONE = Figure.plain("Connections of the flooder alone, of 64", "%,.0f");

    @Override
    public String name() {
        return "flood";
    }

    @Override
    public String title() {
        return "One user keeps " + SLOW_CALLERS + " calls of a second under way, and another reads a table";
    }

    @Override
    public boolean suits(String target) {
        return target.equals(PackagedWd.NAME);
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                new Goal(
                        "A read takes at most twice as long as when idle",
                        "%.2f",
                        results -> results.growth(IDLE, FLOODED),
                        Estimate::median,
                        ratio -> ratio <= 2),
                Goal.of("No read waits for a slow call: under 200 ms", SLOWEST, millis -> millis < 200)
                        .inEveryRound());
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        CannedBackend backend = bench.canned();
        List<Endpoint> endpoints = bench.startAll(backend.setup().withSmallHeap());
        // The paced reads are too few to get wd compiled.
        Reads.tables(endpoints.get(0), backend, schedule.turn());
        return schedule.atMost(1, 3).run(endpoints, endpoint -> turn(endpoint, backend));
    }

    private static Sample turn(Endpoint endpoint, CannedBackend backend) throws Exception {
        Table table = backend.table(endpoint.database());
        try (ThriftClient reader = endpoint.connect("reader")) {
            Sample sample = new Sample().with(IDLE, Quantiles.median().compute(reads(reader, table)));
            AtomicBoolean flooding = new AtomicBoolean(true);
            FutureTask<Long> flood =
                    new FutureTask<>(() -> Work.onThreads(SLOW_CALLERS, () -> callSlowly(endpoint, flooding)));
            backend.takeMostSlowCalls();
            new Thread(flood).start();
            try {
                // The first slow calls still have half their time to go when the reader comes back.
                Thread.sleep(CannedMetastore.SLOW_CALL.toMillis() / 2);
                long alone = backend.takeMostSlowCalls();
                List<Double> millis = reads(reader, table);
                sample.with(FLOODED, Quantiles.median().compute(millis))
                        .with(SLOWEST, Collections.max(millis))
                        .with(ALONE, (double) alone);
            } finally {
                flooding.set(false);
            }
            // The flooder's calls must be answered too.
            flood.get();
            return sample;
        }
    }

    private static long callSlowly(Endpoint endpoint, AtomicBoolean flooding) throws TException {
        Table slow = Catalog.table(endpoint.database());
        slow.setTableName(CannedMetastore.SLOW_TABLE);
        long calls = 0;
        try (ThriftClient client = endpoint.connect("flooder")) {
            for (; flooding.get(); calls++) {
                Reads.table(client, slow);
            }
        }
        return calls;
    }

    /** The milliseconds of each, for as long as a slow call takes, so that some meet connections changing hands. */
    private static List<Double> reads(ThriftClient client, Table table) throws TException, InterruptedException {
        List<Double> millis = new ArrayList<>();
        Stopwatch all = Stopwatch.createStarted();
        do {
            Stopwatch clock = Stopwatch.createStarted();
            Reads.table(client, table);
            millis.add(clock.elapsed().toNanos() / 1e6);
            Thread.sleep(PAUSE.toMillis());
        } while (all.elapsed().compareTo(CannedMetastore.SLOW_CALL) < 0);
        return millis;
    }
}
