package dev.wdproxy.distribution.benchmark;

import java.time.Duration;
import java.util.List;

/** One large reply: the cost of a byte. */
final class ManyPartitions implements Workload {

    @Override
    public String name() {
        return "partitions";
    }

    @Override
    public String title() {
        return "100,000 partitions in one reply to `get_partitions`";
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.against(Relay.NAME, "At most 1.3 times the relay's time", Work.MILLIS, ratio -> ratio <= 1.3),
                Goal.against(
                        WaggleDance.NAME, "At most 0.2 of Waggle Dance's CPU", Work.CPU_MILLIS, ratio -> ratio <= 0.2));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        Backend backend = bench.canned();
        return schedule.atMost(2, Integer.MAX_VALUE)
                .run(
                        bench.startAll(backend.setup()),
                        endpoint -> Reads.partitions(endpoint, backend, Duration.ZERO)
                                .asTime());
    }
}
