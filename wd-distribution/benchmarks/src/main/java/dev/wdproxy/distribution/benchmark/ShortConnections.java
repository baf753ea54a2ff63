package dev.wdproxy.distribution.benchmark;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.Table;

/** A connection for each call, which is Trino's habit. */
final class ShortConnections implements Workload {
    /** A closed connection keeps its port for a minute. These leave over half of Linux's 28,000 ports free. */
    private static final int CONNECTIONS_A_TURN = 1_500;

    private static final int TURNS_A_MINUTE = 8;

    @Override
    public String name() {
        return "connect";
    }

    @Override
    public String title() {
        return "Connect, `set_ugi`, `get_table_req`, `shutdown` and close, on " + Reads.CONNECTIONS + " threads";
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.against(WaggleDance.NAME, "At least 3 times Waggle Dance's rate", Work.RATE, ratio -> ratio >= 3));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        // Ports run out for each destination by itself, so each target has backend ports of its own.
        CannedBackend backend = bench.canned(2 * bench.targets().size(), Duration.ZERO);
        List<Endpoint> endpoints = new ArrayList<>();
        for (Target target : bench.targets()) {
            Endpoint endpoint = bench.start(target, backend.setup(endpoints.size()), target.name());
            endpoints.add(endpoint);
            // So few connections would not warm up the path of a call.
            Reads.tables(endpoint, backend, schedule.turn().multipliedBy(schedule.warmupRounds()));
        }
        ListMultimap<String, Stopwatch> sinceTurns = ArrayListMultimap.create();
        return schedule.run(endpoints, endpoint -> {
            List<Stopwatch> earlier = sinceTurns.get(endpoint.name());
            if (earlier.size() >= TURNS_A_MINUTE) {
                Uninterruptibles.sleepUninterruptibly(
                        Duration.ofMinutes(1).minus(earlier.remove(0).elapsed()));
            }
            Work work = turn(endpoint, backend.table(endpoint.database()), schedule.turn());
            earlier.add(Stopwatch.createStarted());
            return work.asRate();
        });
    }

    private static Work turn(Endpoint endpoint, Table expected, Duration duration) throws Exception {
        AtomicInteger left = new AtomicInteger(CONNECTIONS_A_TURN - Reads.CONNECTIONS);
        long deadline = System.nanoTime() + duration.toNanos();
        return Work.measure(
                endpoint,
                clock -> Work.onThreads(Reads.CONNECTIONS, () -> {
                    long calls = 0;
                    do {
                        try (ThriftClient client = ThriftClient.connect(endpoint.port())) {
                            client.set_ugi("alice", List.of("analysts"));
                            Reads.table(client, expected);
                            client.shutdown();
                        }
                        calls++;
                    } while (left.getAndDecrement() > 0 && System.nanoTime() - deadline < 0);
                    return calls;
                }));
    }
}
