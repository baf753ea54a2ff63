package dev.wdproxy.runtime.backend;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;

/**
 * Spares calls the wait for an endpoint that keeps failing slowly. One that refuses at once needs no breaker, and so is
 * used again the moment it is back. While the breaker is open, only a background probe tries to connect.
 */
final class CircuitBreaker {
    private static final int SLOW_FAILURES_TO_OPEN = 2;
    private static final Duration PROBE_PAUSE = Duration.ofMillis(200);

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

    /** No server could be reached, and the slowest took this long to fail. */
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
                // Without a probe it would never close. The next slow failure tries again.
                open = false;
            }
        }
    }

    private void probeUntilClosed() {
        try {
            while (open && !stopped && !probe.getAsBoolean()) {
                Thread.sleep(PROBE_PAUSE.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            // Also if the probe broke down: nothing else would ever close it.
            connected();
        }
    }

    void stop() {
        stopped = true;
    }
}
