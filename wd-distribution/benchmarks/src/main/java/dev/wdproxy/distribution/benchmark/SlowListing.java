package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.time.Duration;
import java.util.List;

/** A listing should take as long as the slowest metastore, not as long as all of them. */
final class SlowListing implements Workload {
    private static final int METASTORES = 20;
    private static final Duration DELAY = Duration.ofMillis(100);
    private static final int CALLS_A_TURN = 3;

    @Override
    public String name() {
        return "listing";
    }

    @Override
    public String title() {
        return "`get_all_databases` over " + METASTORES + " metastores that each take " + DELAY.toMillis() + " ms";
    }

    @Override
    public boolean suits(String target) {
        return Target.federates(target);
    }

    @Override
    public List<Goal> goals() {
        return List.of(Goal.of("Under 150 ms", Work.MILLIS, millis -> millis < 150));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        return schedule.run(bench.startAll(bench.canned(METASTORES, DELAY).setup()), endpoint -> {
            double millis = 0;
            try (ThriftClient client = ThriftClient.connect(endpoint.port())) {
                for (int i = 0; i < CALLS_A_TURN; i++) {
                    millis += Reads.databases(endpoint, client, METASTORES).millisACall();
                }
            }
            return new Sample().with(Work.MILLIS, millis / CALLS_A_TURN);
        });
    }
}
