package dev.wdproxy.distribution.benchmark;

import java.time.Duration;
import java.util.Optional;

/** One target's turn in one round. There is no CPU time where there is no proxy. */
record Sample(long calls, Duration elapsed, Optional<Duration> cpu) {
    double callsASecond() {
        return calls * 1e9 / elapsed.toNanos();
    }

    Optional<Double> cpuMicrosACall() {
        return cpu.map(time -> time.toNanos() / 1e3 / calls);
    }
}
