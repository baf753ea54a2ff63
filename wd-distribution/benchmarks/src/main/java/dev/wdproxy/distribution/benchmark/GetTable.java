package dev.wdproxy.distribution.benchmark;

import java.util.List;

/** Small calls, back to back: the cost of a call. */
final class GetTable implements Workload {

    @Override
    public String name() {
        return "get-table";
    }

    @Override
    public String title() {
        return "`get_table_req` on " + Reads.CONNECTIONS + " connections";
    }

    @Override
    public List<Goal> goals() {
        return List.of(
                Goal.against(Relay.NAME, "At least 0.80 of the relay's rate", Work.RATE, ratio -> ratio >= 0.8),
                Goal.against(
                        WaggleDance.NAME, "At least 2.5 times Waggle Dance's rate", Work.RATE, ratio -> ratio >= 2.5));
    }

    @Override
    public Results run(Bench bench, Schedule schedule) throws Exception {
        Backend backend = bench.canned();
        // The compilers share the cores with the load, and take a while over Waggle Dance's deep stack.
        return new Schedule(2 * schedule.warmupRounds(), schedule.rounds(), schedule.turn())
                .run(
                        bench.startAll(backend.setup()),
                        endpoint ->
                                Reads.tables(endpoint, backend, schedule.turn()).asRate());
    }
}
