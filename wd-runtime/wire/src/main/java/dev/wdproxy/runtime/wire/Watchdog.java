package dev.wdproxy.runtime.wire;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Enforces timeouts on blocked reads and writes by closing their connection. Socket timeouts cover neither writes nor
 * tunnels, and cost two more system calls for each read.
 */
public final class Watchdog {
    /** A deadline that never comes. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final long EXPIRED = -1;
    private static final long ORIGIN = System.nanoTime();

    private final Set<Watch> watches = ConcurrentHashMap.newKeySet();
    private final Executor closer;

    public Watchdog(Executor closer) {
        this.closer = closer;
    }

    /** The clock for all deadlines: nanoseconds since the start, so that they can be compared without overflow. */
    public static long now() {
        return System.nanoTime() - ORIGIN;
    }

    public Watch watch(Runnable closeConnection) {
        Watch watch = new Watch(closeConnection);
        watches.add(watch);
        return watch;
    }

    /** Closes the connections whose deadline has passed. Called several times a second. */
    public void closeOverdue() {
        expire(now());
    }

    /** Closes every connection that has a deadline: those in the middle of a message or waiting for a reply. */
    public void closeAllBusy() {
        expire(NEVER - 1);
    }

    private void expire(long time) {
        for (Watch watch : watches) {
            long deadline = watch.deadline.get();
            if (deadline != EXPIRED && deadline <= time && watch.deadline.compareAndSet(deadline, EXPIRED)) {
                try {
                    closer.execute(watch.closeConnection);
                } catch (RejectedExecutionException noThread) {
                    watch.closeConnection.run();
                }
            }
        }
    }

    /** The deadline of one connection. */
    public final class Watch {
        private final AtomicLong deadline = new AtomicLong(NEVER);
        private final Runnable closeConnection;

        private Watch(Runnable closeConnection) {
            this.closeConnection = closeConnection;
        }

        public void until(long time) {
            long current = deadline.get();
            if (current != EXPIRED) {
                deadline.compareAndSet(current, time);
            }
        }

        public void pause() {
            until(NEVER);
        }

        public boolean hasExpired() {
            return deadline.get() == EXPIRED;
        }

        public void end() {
            watches.remove(this);
        }
    }
}
