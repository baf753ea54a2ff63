package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.thrift.TException;

/**
 * A target that is running.
 *
 * @param database the name that the table's database has here
 * @param proxy the process between client and backend, if there is one
 * @param launched the {@link System#nanoTime} just before that was started
 */
record Endpoint(String name, int port, String database, Optional<Child> proxy, long launched) implements AutoCloseable {
    ThriftClient connect(String user) throws TException {
        ThriftClient client = ThriftClient.connect(port);
        client.set_ugi(user, List.of("analysts"));
        return client;
    }

    /** The proxy's user and system time so far, on all threads. */
    Optional<Duration> cpuTime() {
        return proxy.flatMap(process -> process.handle().info().totalCpuDuration());
    }

    /** Waits a second first, in which the proxy can finish what the last call set off. */
    double idleResidentMegabytes() throws IOException, InterruptedException {
        Thread.sleep(1000);
        return Machine.residentBytes(proxy.orElseThrow().handle()) / 1e6;
    }

    /** SIGTERM lets a profiler write its recording. */
    @Override
    public void close() {
        proxy.ifPresent(process -> {
            process.handle().destroy();
            process.handle()
                    .onExit()
                    .completeOnTimeout(process.handle(), 10, TimeUnit.SECONDS)
                    .join();
            process.close();
        });
    }
}
