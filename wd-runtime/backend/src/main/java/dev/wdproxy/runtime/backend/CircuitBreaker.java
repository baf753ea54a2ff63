package dev.wdproxy.runtime.backend;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;

/**
 * Makes calls fail fast while an endpoint keeps failing slowly. An endpoint that refuses connections at once opens no
 * breaker, and so is used again as soon as it is back. While the breaker is open, only a background probe connects.
 */
final class CircuitBreaker {
    private static final int SLOW_FAILURES_TO_OPEN = 2;
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(200);

    private final long slowNanos;
    private final Executor background;
    private final BooleanSupplier probe;
    private int slowFailures;
    private volatile boolean open;
    private volatile boolean stopped;

    CircuitBreaker(Duration slow, Executor background, BooleanSupplier probe) {
        slowNanos = slow.toNanos();
        this.background = background;
        this.probe = probe;
    }

    boolean isOpen() {
        return open;
    }

    synchronized void connected() {
        slowFailures = 0;
        open = false;
    }

    /** Records that no server could be reached. {@code tookNanos} is how long the slowest attempt took. */
    synchronized void failed(long tookNanos) {
        slowFailures = tookNanos >= slowNanos ? slowFailures + 1 : 0;
        if (slowFailures >= SLOW_FAILURES_TO_OPEN) {
            open();
        }
    }

    synchronized void open() {
        if (!open && !stopped) {
            open = true;
            try {
                background.execute(this::probeUntilClosed);
            } catch (RejectedExecutionException noThread) {
                // Without a probe the breaker would never close. The next slow failure opens it again.
                open = false;
            }
        }
    }

    private void probeUntilClosed() {
        try {
            while (open && !stopped && !probe.getAsBoolean()) {
                Thread.sleep(PROBE_INTERVAL.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            // Close the breaker even if the probe threw: nothing else would close it.
            connected();
        }
    }

    void stop() {
        stopped = true;
    }
}
