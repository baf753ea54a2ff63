package dev.wdproxy.runtime.location;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a reading in the background, one at a time and only when a call needs it. Safe on any thread. */
final class Refresh {
    private static final Logger LOG = LoggerFactory.getLogger(Refresh.class);
    private static final long MAX_AGE = Duration.ofMinutes(10).toNanos();
    private static final long PAUSE_AFTER_FAILURE = Duration.ofSeconds(30).toNanos();
    private static final long QUICK = Duration.ofSeconds(2).toNanos();
    private static final long SHORT_WAIT = Duration.ofSeconds(5).toNanos();
    private static final long LONG_WAIT = Duration.ofSeconds(20).toNanos();
    private static final long PATIENCE = Duration.ofMinutes(10).toNanos();

    /** So much reading may be repeated on demand without a rest. */
    private static final long BURST = Duration.ofSeconds(10).toNanos();

    /** A slow reading rests this many times as long as it took. */
    private static final int REST = 10;

    private final String subject;
    private final Reading reading;
    private final Executor workers;
    private final LongSupplier nanoTime;
    private CountDownLatch running = new CountDownLatch(0);
    private long attempts;
    private long firstStart;
    private long start;
    private long took;

    /** When the rest that repetitions have earned would be over. */
    private long rested;

    private boolean hasSucceeded;
    private boolean lastFailed;

    Refresh(String subject, Reading reading, Executor workers, LongSupplier nanoTime) {
        this.subject = subject;
        this.reading = reading;
        this.workers = workers;
        this.nanoTime = nanoTime;
        rested = nanoTime.getAsLong();
    }

    /**
     * Starts a reading if one is due.
     *
     * @param anew whether to repeat it anyway, if it is quick and has not been repeated too often
     */
    synchronized void request(boolean anew) {
        long now = nanoTime.getAsLong();
        long pause = Math.max(lastFailed ? PAUSE_AFTER_FAILURE : MAX_AGE, REST * took);
        boolean isDue = attempts == 0 || now - start - took >= pause;
        boolean isRepeated = !isDue && anew && took < QUICK && rested - now < REST * BURST;
        if ((isDue || isRepeated) && running.getCount() == 0) {
            if (isRepeated) {
                rested = now + Math.max(0, rested - now) + REST * took;
            }
            CountDownLatch done = new CountDownLatch(1);
            workers.execute(() -> run(now, done));
            running = done;
            start = now;
            firstStart = attempts++ == 0 ? now : firstStart;
        }
    }

    private void run(long begun, CountDownLatch done) {
        boolean failed = true;
        try {
            reading.run();
            failed = false;
        } catch (Exception e) {
            LOG.warn("The location check could not read {}: {}", subject, e.toString());
        } finally {
            synchronized (this) {
                took = nanoTime.getAsLong() - begun;
                lastFailed = failed;
                hasSucceeded |= !failed;
            }
            done.countDown();
        }
    }

    /**
     * Waits for the first reading, but only in its first seconds, so that a large or silent metastore delays few calls.
     *
     * @param anew whether to wait longer, and for a quick repetition too
     */
    void await(boolean anew) throws InterruptedException {
        CountDownLatch done;
        long left;
        synchronized (this) {
            done = running;
            long wait = anew && !hasSucceeded ? LONG_WAIT : attempts == 1 || (anew && took < QUICK) ? SHORT_WAIT : 0;
            left = start + wait - nanoTime.getAsLong();
        }
        boolean unused = done.await(left, TimeUnit.NANOSECONDS);
    }

    synchronized boolean hasBegun() {
        return attempts > 0;
    }

    synchronized boolean hasSucceeded() {
        return hasSucceeded;
    }

    /** Whether it has been tried for so long that calls must go on without it. */
    synchronized boolean isOverdue() {
        return nanoTime.getAsLong() - firstStart >= PATIENCE;
    }

    /** The work to repeat. */
    @FunctionalInterface
    interface Reading {
        void run() throws Exception;
    }
}
