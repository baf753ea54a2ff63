package dev.wdproxy.distribution.benchmark;

import java.time.Duration;

/** What the client does to a target. It checks every reply, so a wrong answer ends the run. */
interface Workload {
    /** How the report shows a figure. */
    enum Unit {
        CALLS_A_SECOND,
        SECONDS_A_CALL
    }

    /** The calls of one turn, and the time that they took. */
    record Work(long calls, Duration elapsed) {}

    String name();

    String title();

    Unit unit();

    /** Each proxy's -Xmx. */
    default String heap() {
        return "128m";
    }

    /** Keeps making calls until the time is up, at least one. */
    Work run(Endpoint endpoint, Duration duration) throws Exception;
}
