package dev.wdproxy.plugin.ssh;

import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The way through one route. All connections share its circuit, and the first caller after a drop starts a new one. */
final class Tunnel implements Dialer, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Tunnel.class);

    /** Bastions ban clients that fail to log in at the rate that calls arrive. */
    private static final long RETRY_PAUSE_NANOS = Duration.ofSeconds(1).toNanos();

    /** Metastores and chains with equal plans share a tunnel. */
    record Plan(List<Hop> hops, Credentials credentials, Duration timeout) {}

    private final Plan plan;
    private @Nullable Circuit circuit;
    private long startedAt;
    private volatile boolean closed;
    private volatile String lastFailure = "";

    Tunnel(Plan plan) {
        this.plan = plan;
    }

    void openInBackground() {
        Circuit unused = current();
    }

    @Override
    public Connection dial(MetastoreUris.Address address, Duration timeout) throws IOException {
        try {
            return current().dial(address.host(), address.port(), timeout);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the call was interrupted");
        }
    }

    /** Whether wd is logged in to every hop. It starts no login. */
    synchronized boolean isOpen() {
        return circuit != null && circuit.wasOpened() && !circuit.health.hasEnded();
    }

    private synchronized Circuit current() {
        if (circuit != null) {
            circuit.noticeEndedSessions();
            boolean mayRetry = circuit.wasOpened() || System.nanoTime() - startedAt > RETRY_PAUSE_NANOS;
            if (!circuit.health.hasEnded() || !mayRetry || closed) {
                return circuit;
            }
        }
        Circuit fresh = new Circuit(plan);
        fresh.health.onEnd(this::logFailure);
        startThread("ssh-tunnel-" + plan.hops().get(0).address(), () -> fresh.run(this::logOpened));
        circuit = fresh;
        startedAt = System.nanoTime();
        return fresh;
    }

    private void logOpened() {
        lastFailure = "";
        LOG.info("The tunnel through {} is open", this);
    }

    private void logFailure(String reason) {
        if (!closed && !reason.equals(lastFailure)) {
            lastFailure = reason;
            LOG.warn("The tunnel through {} is down: {}", this, reason);
        }
    }

    static void startThread(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (circuit != null) {
            circuit.health.fail(new IOException("the SSH tunnel has been closed"));
        }
    }

    @Override
    public String toString() {
        return plan.hops().stream().map(Hop::address).collect(Collectors.joining(" -> "));
    }
}
