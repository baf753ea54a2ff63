package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.List;

/** Each turn is a new process. */
final class Start implements Workload {
    private static final Figure SECONDS = Figure.compared("Time to the first answer, s", "%.2f");
    private static final Figure RESIDENT = Figure.plain("Resident memory, MB", "%,.0f");

    @Override
    public String name() {
        return "start";
    }

    @Override
    public String title() {
        return "From launch to the first answer, and memory when idle after it";
    }

    @Override
    public boolean suits(String target) {
        return !target.equals(Direct.NAME);
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.against(
                        WaggleDance.NAME, "At most a third of Waggle Dance's time", SECONDS, ratio -> ratio <= 1.0 / 3),
                Goal.of("Under 150 MB", RESIDENT, megabytes -> megabytes < 150));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        Backend backend = bench.canned();
        // The client's and the backend's own first call is no part of a proxy's start.
        try (ThriftClient client = ThriftClient.connect(backend.setup().tablePort())) {
            Reads.table(client, backend.table(Catalog.DATABASE));
        }
        return schedule.atMost(1, 3).run(bench.targets(), Target::name, target -> {
            try (Endpoint endpoint = bench.start(target, backend.setup(), target.name());
                    ThriftClient client = ThriftClient.connect(endpoint.port())) {
                Reads.table(client, backend.table(endpoint.database()));
                double seconds = (System.nanoTime() - endpoint.launched()) / 1e9;
                return new Sample().with(SECONDS, seconds).with(RESIDENT, endpoint.idleResidentMegabytes());
            }
        });
    }
}
