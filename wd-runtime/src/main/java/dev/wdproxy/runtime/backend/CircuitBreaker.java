package dev.wdproxy.runtime.backend;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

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
    private volatile @Nullable TException openedBy;
    private volatile boolean stopped;

    CircuitBreaker(Duration slow, Executor background, BooleanSupplier probe) {
        slowNanos = slow.toNanos();
        this.background = background;
        this.probe = probe;
    }

    /** The failure that opened it; null while it is closed. */
    @Nullable
    TException openedBy() {
        return openedBy;
    }

    synchronized void connected() {
        slowFailures = 0;
        openedBy = null;
    }

    synchronized void failed(TException failure, long tookNanos) {
        if (tookNanos >= slowNanos && ++slowFailures >= SLOW_FAILURES_TO_OPEN && openedBy == null && !stopped) {
            openedBy = failure;
            background.execute(this::probeUntilClosed);
        }
    }

    private void probeUntilClosed() {
        try {
            while (openedBy != null && !stopped && !probe.getAsBoolean()) {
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
