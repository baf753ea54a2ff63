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
 * The memory of one call, given back when it ends. A small call touches nothing that other calls share. It is safe on
 * any thread, since the legs of a fan-out share it.
 *
 * <p>Nobody says when a plugin is done with what it was given. So that is counted until the collector finds it unused: a
 * plugin that collects the answers of its side calls is charged for all, and one that drops each is not.
 */
public final class Account implements AutoCloseable {
    /** What any call may use without asking. */
    public static final long FREE = 128 * 1024;

    static final long STEP = 32 * 1024;

    private final Grants grants;
    /** Whether it outlasts calls, so that only the garbage collector frees it. */
    final boolean isLasting;

    /** Beyond what is free. Only {@link Grants} writes it. */
    volatile long granted;

    private String user = "";
    private long used;
    private boolean asked;
    private boolean closed;

    private @Nullable List<Sample> samples;
    private long unsampled;
    private long nextSample = STEP;

    Account(Grants grants, boolean isLasting) {
        this.grants = grants;
        this.isLasting = isLasting;
    }

    /** Says whose share it draws on. Once it has drawn, that stays. */
    public synchronized void belongsTo(String name) {
        if (!asked) {
            user = name;
        }
    }

    /** The most that any one call can hold. */
    public long limit() {
        return FREE + grants.mostForOneCall();
    }

    /** Counts bytes that are about to be used. It may wait; if it throws, nothing is counted. */
    public void take(long bytes) throws ProxyException {
        if (add(bytes)) {
            return;
        }
        try {
            long beforeCollection = sweep();
            long excess = need() - grants.mostForOneCall();
            if (excess > 0 && excess <= beforeCollection) {
                Collector.run();
                sweep();
            }
            grants.cover(this);
            requireOpen();
        } catch (ProxyException e) {
            give(bytes);
            throw e;
        }
    }

    private boolean tryTake(long bytes) {
        if (add(bytes) || grants.tryCover(this)) {
            return true;
        }
        give(bytes);
        return false;
    }

    public void give(long bytes) {
        synchronized (this) {
            used -= bytes;
            if (granted - need() <= granted / 4 + 2 * STEP) {
                return;
            }
        }
        grants.settle(this);
    }

    /**
     * Has bytes that were taken given back once an object is unreachable. Only a sample of such objects is watched, each
     * of which stands for those before it; the gaps are random, so that no pattern in the data can bias it.
     */
    public synchronized void giveWith(Object object, long bytes) {
        unsampled += bytes;
        if (unsampled >= nextSample && !closed) {
            samples = samples == null ? new ArrayList<>() : samples;
            samples.add(new Sample(object, unsampled));
            if (isLasting) {
                Holdings.CLEANER.register(object, this::trim);
            }
            unsampled = 0;
            nextSample = ThreadLocalRandom.current().nextLong(2 * STEP);
        }
    }

    /** Stops counting what has been collected, and gives back all spare room, since no next use may ever come. */
    public void trim() {
        sweep();
        if (granted > 0) {
            grants.settle(this);
        }
    }

    /** As {@link #take}, until the reservation is closed. */
    public Reservation reserve(long bytes) throws ProxyException {
        take(bytes);
        return new Part(bytes);
    }

    /** Whether the bytes are covered already. */
    private synchronized boolean add(long bytes) {
        checkArgument(bytes >= 0 && bytes < Long.MAX_VALUE / 1024, "%s is not a size", bytes);
        used += bytes;
        boolean covered = used <= FREE + granted;
        asked |= !covered;
        return covered;
    }

    /** Stops counting what has been collected, and returns how much more could be. */
    private long sweep() {
        long gone = 0;
        long left = 0;
        synchronized (this) {
            if (samples == null) {
                return 0;
            }
            List<Sample> alive = new ArrayList<>();
            for (Sample sample : samples) {
                if (sample.refersTo(null)) {
                    gone += sample.bytes;
                } else {
                    left += sample.bytes;
                    alive.add(sample);
                }
            }
            samples = alive;
        }
        give(gone);
        return left;
    }

    private synchronized void requireOpen() throws ProxyException {
        if (closed) {
            throw new ProxyException("the call has ended");
        }
    }

    synchronized long need() {
        return closed ? 0 : Math.max(0, used - FREE);
    }

    synchronized String user() {
        return user;
    }

    @Override
    public void close() {
        synchronized (this) {
            boolean holds = asked && !closed;
            closed = true;
            samples = null;
            if (!holds) {
                return;
            }
        }
        grants.settle(this);
    }

    private static final class Sample extends WeakReference<Object> {
        final long bytes;

        Sample(Object object, long bytes) {
            super(object);
            this.bytes = bytes;
        }
    }

    private final class Part implements Reservation {
        private long size;
        private boolean ended;

        Part(long size) {
            this.size = size;
        }

        @Override
        public synchronized boolean tryResize(long bytes) {
            checkArgument(bytes >= 0, "a size cannot be negative");
            if (bytes <= size) {
                give(size - bytes);
            } else if (ended || !tryTake(bytes - size)) {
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
