package dev.wdproxy.runtime.lifecycle;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.memory.OutOfMemory;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the parts in the order of {@link Step}, and stops them in reverse. Safe on any thread. */
public final class Lifecycle implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lifecycle.class);

    /** Time past the timeout for a part to tell its remaining clients that they are cut off. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final NavigableMap<Step, Part> parts;
    private final Readiness readiness;
    private final Duration timeout;
    private final NavigableMap<Step, Part> started = new ConcurrentSkipListMap<>();
    private final Set<Step> finishedStarting = ConcurrentHashMap.newKeySet();
    private final StartLock starting = new StartLock();
    private volatile boolean stopping;

    @Inject
    Lifecycle(Map<Step, Part> parts, Readiness readiness, ServerSettings settings) {
        this(parts, readiness, Duration.ofSeconds(settings.thriftServerStopTimeoutValInSeconds()));
    }

    Lifecycle(Map<Step, Part> parts, Readiness readiness, Duration timeout) {
        this.parts = new TreeMap<>(parts);
        this.readiness = readiness;
        this.timeout = timeout;
    }

    /**
     * Starts the parts that have not started yet, up to and including this step. If one fails, this stops them all and
     * throws that part's exception.
     *
     * @throws CancellationException if a part was yet to start when the server was told to stop
     */
    public void startThrough(Step last) {
        Map<Step, Part> wanted = parts.headMap(last, true);
        if (finishedStarting.containsAll(wanted.keySet())) {
            return;
        }
        try {
            wanted.forEach(this::start);
        } catch (RuntimeException | Error e) {
            boolean cancelled = stopping;
            close();
            if (cancelled) {
                LOG.debug("The start ended because the server is stopping", e);
                throw cancelled();
            }
            throw e;
        }
    }

    private void start(Step step, Part part) {
        starting.lock();
        try {
            if (!stopping && started.putIfAbsent(step, part) == null) {
                part.start();
                readiness.add(part);
                finishedStarting.add(step);
            }
            if (stopping) {
                throw cancelled();
            }
        } finally {
            starting.unlock();
        }
    }

    private static CancellationException cancelled() {
        return new CancellationException("wd has been told to stop");
    }

    /** Fails readiness, drains all parts within one timeout, then closes each. A second caller waits for the first. */
    @Override
    public synchronized void close() {
        if (stopping) {
            return;
        }
        stopping = true;
        readiness.markStopping();
        long deadline = System.nanoTime() + timeout.toNanos();
        if (!starting.interruptAndAwait(timeout)) {
            LOG.warn(
                    "The start of {} is stuck; stopping without it",
                    started.pollLastEntry().getKey());
        }
        drain(deadline);
        started.descendingMap().forEach((step, part) -> logFailure("close", step, part::close));
    }

    private void drain(long deadline) {
        // Threads of their own: the workers belong to one of the parts.
        Map<Step, Thread> threads = new EnumMap<>(Step.class);
        started.forEach((step, part) -> {
            Thread thread =
                    new Thread(() -> logFailure("drain", step, () -> part.drain(until(deadline))), "wd-drain-" + step);
            thread.setDaemon(true);
            thread.start();
            threads.put(step, thread);
        });
        threads.forEach((step, thread) -> {
            Uninterruptibles.joinUninterruptibly(thread, until(deadline + GRACE.toNanos()));
            if (thread.isAlive()) {
                LOG.warn("{} did not drain in time; closing it anyway", step);
                thread.interrupt();
            }
        });
    }

    private static Duration until(long deadline) {
        return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    }

    /** One part's failure must not keep the others open. */
    private static void logFailure(String action, Step step, Runnable task) {
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            OutOfMemory.rethrowFrom(e);
            LOG.warn("Could not {} {}", action, step, e);
        }
    }

    /** Held while a part starts. */
    private static final class StartLock extends ReentrantLock {
        private static final long serialVersionUID = 1;

        /** Returns whether no part is starting any more. */
        boolean interruptAndAwait(Duration timeout) {
            Thread starter = getOwner();
            if (starter != null) {
                starter.interrupt();
            }
            boolean isFree = Uninterruptibles.tryLockUninterruptibly(this, timeout);
            if (isFree) {
                unlock();
            }
            return isFree;
        }
    }
}
