package dev.wdproxy.distribution.benchmark;

import java.time.Duration;
import java.util.List;

/** How much of a proxy's cost is left to see when a real metastore does the work. */
final class RealReads implements Workload {
    static final Figure TABLES = Figure.compared("`get_table_req` a second", "%,.0f");
    static final Figure PARTITIONS = Figure.compared("`get_partitions` a second", "%,.1f");

    @Override
    public String name() {
        return "real";
    }

    @Override
    public String title() {
        return "The table on " + Reads.CONNECTIONS + " connections, and its 1,000 partitions on one, from "
                + RealBackend.RELEASE;
    }

    @Override
    public List<Goal> goals() {
        return List.of();
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        Backend backend = bench.real();
        return schedule.run(bench.startAll(backend.setup()), endpoint -> turn(endpoint, backend, schedule.turn()));
    }

    static Sample turn(Endpoint endpoint, Backend backend, Duration turn) throws Exception {
        Duration half = turn.dividedBy(2);
        return new Sample()
                .with(TABLES, Reads.tables(endpoint, backend, half).callsASecond())
                .with(PARTITIONS, Reads.partitions(endpoint, backend, half).callsASecond());
    }
}
