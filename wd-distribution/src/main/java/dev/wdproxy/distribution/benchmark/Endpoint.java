package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Child;
import java.time.Duration;
import java.util.Optional;

/**
 * A target that is running.
 *
 * @param database the name that the backend's database has here
 * @param proxy the process between client and backend, if there is one
 */
record Endpoint(int port, String database, Optional<Child> proxy) implements AutoCloseable {
    /** The proxy's user and system time so far, on all threads. */
    Optional<Duration> cpuTime() {
        return proxy.flatMap(process -> process.handle().info().totalCpuDuration());
    }

    @Override
    public void close() {
        proxy.ifPresent(Child::close);
    }
}
