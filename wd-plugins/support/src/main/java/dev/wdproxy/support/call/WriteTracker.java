package dev.wdproxy.support.call;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.Outcome;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.Scope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongSupplier;
import org.apache.thrift.TException;

/**
 * Tracks one metastore's writes by the databases and tables that they change, whoever makes them. Thread-safe.
 *
 * <p>A cache takes a read's {@link #version} before it asks the metastore, and uses the answer only for reads of the same
 * version. So a write has no entries to remove. A replica answers only reads that have a version.
 *
 * <p>Names are hashed into a fixed number of slots, without their catalog. A collision only makes an answer look stale.
 */
public final class WriteTracker {
    /** How long a write with an unknown outcome is assumed to keep running on the metastore. */
    private static final Duration LATE_WRITE = Duration.ofMinutes(10);

    private static final int NAME_BITS = 14;
    private static final int ANY_WRITE = 1 << NAME_BITS;
    private static final int ANY_DATABASE = ANY_WRITE + 1;
    private static final int EVERYTHING = ANY_DATABASE + 1;
    private static final int SLOTS = EVERYTHING + 1;

    private final LongSupplier nanos;
    private final long origin;
    private final AtomicLongArray ended = new AtomicLongArray(SLOTS);
    private final AtomicIntegerArray running = new AtomicIntegerArray(SLOTS);
    private final AtomicLongArray pendingUntil = new AtomicLongArray(SLOTS);

    /** Takes a clock such as {@link System#nanoTime}. */
    public WriteTracker(LongSupplier nanos) {
        this.nanos = nanos;
        origin = nanos.getAsLong();
    }

    /**
     * Passes a write on, and records it before the client gets the answer. A write that fails counts too, since the
     * metastore may have applied a part of it.
     *
     * @param lag how long after its end the write may still be missing from answers, as on a replica
     */
    public Reply proceed(Call write, Chain chain, Duration lag) throws TException {
        int[] slots = slotsChangedBy(write);
        for (int slot : slots) {
            running.incrementAndGet(slot);
        }
        boolean hasEnded = false;
        try {
            Reply reply = chain.proceed(write);
            hasEnded = true;
            return reply;
        } catch (TException e) {
            hasEnded = Outcome.of(e) != Outcome.FAILED
                    || (e instanceof MetastoreUnavailableException down && !down.isOutcomeUnknown());
            throw e;
        } finally {
            long until = now() + (hasEnded ? lag : lag.plus(LATE_WRITE)).toNanos();
            for (int slot : slots) {
                pendingUntil.accumulateAndGet(slot, until, Math::max);
                ended.incrementAndGet(slot);
                running.decrementAndGet(slot);
            }
        }
    }

    /** A number that grows with each write that can change a read's answer. Empty while such a write is pending. */
    public OptionalLong version(Call read) {
        long version = 0;
        for (int slot : slotsReadBy(read)) {
            // The reverse of the order in which a write ends, so that one of its updates is always seen.
            if (running.get(slot) > 0 || pendingUntil.get(slot) > now()) {
                return OptionalLong.empty();
            }
            version += ended.get(slot);
        }
        return OptionalLong.of(version);
    }

    /** Changes the version of the reads of one table. */
    public void invalidate(Target table) {
        ended.incrementAndGet(itself(table));
    }

    /** Changes the version of every read. */
    public void invalidateAll() {
        ended.incrementAndGet(EVERYTHING);
    }

    private static int[] slotsChangedBy(Call write) {
        BitSet slots = new BitSet();
        slots.set(ANY_WRITE);
        slots.set(EVERYTHING, write.writesUnnamed());
        for (Target target : write.targets()) {
            if (target.isWritten()) {
                slots.set(itself(target));
                slots.set(anythingIn(target));
                if (target.table() == null) {
                    slots.set(ANY_DATABASE);
                }
            }
        }
        return slots.stream().toArray();
    }

    private static List<Integer> slotsReadBy(Call read) {
        Scope scope = read.operation().scope();
        if ((scope != Scope.TABLE && scope != Scope.DATABASE) || read.targets().isEmpty()) {
            return List.of(EVERYTHING, ANY_WRITE);
        }
        List<Integer> slots = new ArrayList<>(List.of(EVERYTHING));
        if (scope == Scope.DATABASE) {
            slots.add(ANY_DATABASE);
        }
        for (Target target : read.targets()) {
            // A write to the database itself, such as a drop, may reach all its tables.
            slots.add(itself(target.withoutTable()));
            slots.add(scope == Scope.TABLE ? itself(target) : anythingIn(target));
        }
        return slots;
    }

    private static int itself(Target target) {
        return slot(target.qualifiedName());
    }

    private static int anythingIn(Target target) {
        return slot(target.database() + ".*");
    }

    private static int slot(String name) {
        return (name.hashCode() * 0x9e3779b9) >>> (Integer.SIZE - NAME_BITS);
    }

    private long now() {
        return nanos.getAsLong() - origin;
    }
}
