package dev.wdproxy.runtime.generation;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Counts the users of a resource, and closes it once it is retired and unused. Every call updates the count, so it is
 * striped by thread: a single counter would bounce between the cores' caches.
 */
final class ReferenceCount {
    private static final int STRIPES = 64;

    /** The number of integers in a cache line. */
    private static final int SPACING = 16;

    private final AtomicIntegerArray counts = new AtomicIntegerArray(STRIPES * SPACING);
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Runnable close;
    private volatile boolean retired;

    ReferenceCount(Runnable close) {
        this.close = close;
    }

    /** Adds a user, or returns false if the resource is retired. After true, the same thread must {@link #release}. */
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

    /** No user is added after retirement, so the stripes need not be read atomically. */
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
