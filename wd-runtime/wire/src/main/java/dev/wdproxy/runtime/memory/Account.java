package dev.wdproxy.runtime.memory;

import static com.google.common.base.Preconditions.checkArgument;

import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reservation;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the memory of one call, and releases it when the call ends. A small call touches no state that other calls
 * share. Thread-safe, because the legs of a fan-out share one account.
 *
 * <p>wd is not told when a plugin has finished with a decoded object, so the object counts until it is garbage
 * collected. A plugin that keeps the results of its side calls is charged for all of them; one that drops each is not.
 */
public final class Account implements AutoCloseable {
    /** How many bytes any call may use without asking the allocator. */
    public static final long UNMETERED = 128 * 1024;

    static final long STEP = 32 * 1024;

    private final CallAllocator allocator;
    /** True if the account outlives calls, so that only garbage collection releases its memory. */
    final boolean isLongLived;

    /** The bytes granted beyond {@link #UNMETERED}. Only {@link CallAllocator} writes this field. */
    volatile long granted;

    private String user = "";
    private long used;
    private boolean hasAskedAllocator;
    private boolean closed;

    private @Nullable List<Sample> samples;
    private long unsampled;
    private long nextSample = STEP;

    Account(CallAllocator allocator, boolean isLongLived) {
        this.allocator = allocator;
        this.isLongLived = isLongLived;
    }

    /** Sets the user whose share this account draws on. Ignored once the account has asked the allocator for memory. */
    public synchronized void setUser(String name) {
        if (!hasAskedAllocator) {
            user = name;
        }
    }

    /** The most bytes that any one call can hold. */
    public long limit() {
        return UNMETERED + allocator.maxPerCall();
    }

    /**
     * Counts bytes that are about to be allocated, waiting for them if necessary. If this throws, nothing is counted.
     */
    public void acquire(long bytes) throws ProxyException {
        if (add(bytes)) {
            return;
        }
        try {
            long collectable = releaseCollected();
            long excess = need() - allocator.maxPerCall();
            if (excess > 0 && excess <= collectable) {
                ForcedGc.run();
                releaseCollected();
            }
            allocator.grant(this);
            requireOpen();
        } catch (ProxyException e) {
            release(bytes);
            throw e;
        }
    }

    private boolean tryAcquire(long bytes) {
        if (add(bytes) || allocator.tryGrant(this)) {
            return true;
        }
        release(bytes);
        return false;
    }

    public void release(long bytes) {
        synchronized (this) {
            used -= bytes;
            if (granted - need() <= granted / 4 + 2 * STEP) {
                return;
            }
        }
        allocator.reclaim(this);
    }

    /**
     * Releases acquired bytes once {@code object} is garbage collected. Only a sample of such objects is tracked, and
     * each sample also stands for the objects since the previous one. The gaps are random, so that no pattern in the
     * data can bias the sample.
     */
    public synchronized void releaseWhenCollected(Object object, long bytes) {
        unsampled += bytes;
        if (unsampled >= nextSample && !closed) {
            samples = samples == null ? new ArrayList<>() : samples;
            samples.add(new Sample(object, unsampled));
            if (isLongLived) {
                PluginMemory.CLEANER.register(object, this::trim);
            }
            unsampled = 0;
            nextSample = ThreadLocalRandom.current().nextLong(2 * STEP);
        }
    }

    /**
     * Releases the bytes of collected objects and all spare granted memory, since the account may never be used again.
     */
    public void trim() {
        releaseCollected();
        if (granted > 0) {
            allocator.reclaim(this);
        }
    }

    /** Like {@link #acquire}, but releases the bytes when the reservation is closed. */
    public Reservation reserve(long bytes) throws ProxyException {
        acquire(bytes);
        return new CallReservation(bytes);
    }

    /** Adds to the usage, and returns true if the current grant already covers it. */
    private synchronized boolean add(long bytes) {
        checkArgument(bytes >= 0 && bytes < Long.MAX_VALUE / 1024, "%s is not a size", bytes);
        used += bytes;
        boolean covered = used <= UNMETERED + granted;
        hasAskedAllocator |= !covered;
        return covered;
    }

    /** Releases the bytes of collected objects, and returns the bytes of the tracked objects that remain. */
    private long releaseCollected() {
        long collected = 0;
        long left = 0;
        synchronized (this) {
            if (samples == null) {
                return 0;
            }
            List<Sample> alive = new ArrayList<>();
            for (Sample sample : samples) {
                if (sample.refersTo(null)) {
                    collected += sample.bytes;
                } else {
                    left += sample.bytes;
                    alive.add(sample);
                }
            }
            samples = alive;
        }
        release(collected);
        return left;
    }

    private synchronized void requireOpen() throws ProxyException {
        if (closed) {
            throw new ProxyException("the call has ended");
        }
    }

    synchronized long need() {
        return closed ? 0 : Math.max(0, used - UNMETERED);
    }

    synchronized String user() {
        return user;
    }

    @Override
    public void close() {
        synchronized (this) {
            boolean mayHoldGrant = hasAskedAllocator && !closed;
            closed = true;
            samples = null;
            if (!mayHoldGrant) {
                return;
            }
        }
        allocator.reclaim(this);
    }

    private static final class Sample extends WeakReference<Object> {
        final long bytes;

        Sample(Object object, long bytes) {
            super(object);
            this.bytes = bytes;
        }
    }

    private final class CallReservation implements Reservation {
        private long size;
        private boolean ended;

        CallReservation(long size) {
            this.size = size;
        }

        @Override
        public synchronized boolean tryResize(long bytes) {
            checkArgument(bytes >= 0, "a size cannot be negative");
            if (bytes <= size) {
                release(size - bytes);
            } else if (ended || !tryAcquire(bytes - size)) {
                return false;
            }
            size = bytes;
            return true;
        }

        @Override
        public synchronized void close() {
            tryResize(0);
            ended = true;
        }
    }
}
