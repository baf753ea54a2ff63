package dev.wdproxy.distribution.benchmark;

import com.google.common.base.Stopwatch;
import dev.wdproxy.distribution.harness.Parallel;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.concurrent.Callable;

/** The calls of one turn, the time that they took, and the proxy's CPU time if there is a proxy. */
record Work(long calls, Duration elapsed, Optional<Duration> cpu) {
    static final Figure RATE = Figure.compared("Calls a second", "%,.0f");
    static final Figure CPU_MICROS = Figure.plain("Proxy's CPU a call, us", "%,.1f");
    static final Figure MILLIS = Figure.compared("Time a call, ms", "%,.1f");
    static final Figure CPU_MILLIS = Figure.compared("Proxy's CPU a call, ms", "%,.1f");

    interface Calls {
        /** Returns how many calls it made. */
        long make(Stopwatch running) throws Exception;
    }

    static Work measure(Endpoint endpoint, Calls calls) throws Exception {
        Optional<Duration> before = endpoint.cpuTime();
        Stopwatch clock = Stopwatch.createStarted();
        long count = calls.make(clock);
        return new Work(count, clock.elapsed(), endpoint.cpuTime().flatMap(after -> before.map(after::minus)));
    }

    /** Runs a client on each of several threads, and adds up their counts. */
    static long onThreads(int threads, Callable<Long> client) throws Exception {
        return Parallel.run(Collections.nCopies(threads, client)).stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    double seconds() {
        return elapsed.toNanos() / 1e9;
    }

    double cpuSeconds() {
        return cpu.orElseThrow().toNanos() / 1e9;
    }

    double callsASecond() {
        return calls * 1e9 / elapsed.toNanos();
    }

    double millisACall() {
        return 1e3 / callsASecond();
    }

    Sample asRate() {
        Sample sample = new Sample().with(RATE, callsASecond());
        cpu.ifPresent(time -> sample.with(CPU_MICROS, time.toNanos() / 1e3 / calls));
        return sample;
    }

    Sample asTime() {
        Sample sample = new Sample().with(MILLIS, millisACall());
        cpu.ifPresent(time -> sample.with(CPU_MILLIS, time.toNanos() / 1e6 / calls));
        return sample;
    }
}
