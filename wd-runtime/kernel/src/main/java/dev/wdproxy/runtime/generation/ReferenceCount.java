package dev.wdproxy.runtime.generation;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Counts who is using something, and closes it once it is retired and unused. Every call takes a lease, so threads
 * count apart: one number for all would move between the cores' caches twice a call.
 */
final class ReferenceCount {
    private static final int STRIPES = 64;

    /** Integers to a cache line. */
    private static final int SPACING = 16;

    private final AtomicIntegerArray counts = new AtomicIntegerArray(STRIPES * SPACING);
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Runnable close;
    private volatile boolean retired;

    ReferenceCount(Runnable close) {
        this.close = close;
    }

    /** False once it is retired. If true, the same thread must {@link #release}. */
    boolean acquire() {
        counts.incrementAndGet(stripe());
        if (retired) {
            release();
            return false;
        }
        return true;
    }

    void release() {
        counts.decrementAndGet(stripe());
        if (retired) {
            closeIfUnused();
        }
    }

    void retire() {
        retired = true;
        closeIfUnused();
    }

    /** No lease begins after retirement, so the stripes need not be read at one instant. */
    private void closeIfUnused() {
        for (int i = 0; i < STRIPES; i++) {
            if (counts.get(i * SPACING) != 0) {
                return;
            }
        }
        if (closed.compareAndSet(false, true)) {
            close.run();
        }
    }

    private static int stripe() {
        return (int) (Thread.currentThread().getId() % STRIPES) * SPACING;
    }
}
