package dev.wdproxy.distribution.benchmark;

import java.util.List;

/** What the client does to the targets. It checks every reply, so a wrong answer fails the workload. */
interface Workload {
    String name();

    String title();

    List<Goal> goals();

    /** Whether the workload makes sense for the target with this name. */
    default boolean suits(String target) {
        return true;
    }

    Results run(Bench bench, Schedule schedule) throws Exception;
}
