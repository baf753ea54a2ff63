package dev.wdproxy.runtime.memory;

import dev.wdproxy.spi.Reservation;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that calls and plugins may hold. It has fixed parts, so that no kind of use can starve another: buffers, which
 * spill when theirs is full; what plugins keep, which they must then do without; and calls' work, which waits.
 */
public final class Budget {
    private final long size;
    private final long forBuffers;
    private final AtomicLong buffers = new AtomicLong();
    private final Holdings holdings;
    private final Grants grants;

    public Budget(long size, Duration waitTimeout) {
        this.size = size;
        long percent = size / 100;
        forBuffers = 15 * percent;
        holdings = new Holdings(25 * percent);
        grants = new Grants(20 * percent, 40 * percent, waitTimeout);
    }

    /** The rest of the heap is for wd itself, small calls and the collector. */
    public static long defaultSize() {
        return Runtime.getRuntime().maxMemory() / 5 * 3;
    }

    /** For one call of a client, with all that is done on its behalf. */
    public Account newAccount() {
        return new Account(grants, false);
    }

    /** For the results that one client has returned to a plugin. It is never closed: each counts until it is collected. */
    public Account newLastingAccount() {
        return new Account(grants, true);
    }

    /** An empty reservation for what a plugin keeps between calls. */
    public Reservation newHolding(String plugin) {
        return holdings.open(plugin);
    }

    /** A call gets at most a quarter of what is left, so one that collects many replies leaves room for others. */
    public boolean tryTakeBuffer(long bytes, long heldByCall) {
        long most = forBuffers - 4 * (heldByCall + bytes);
        return buffers.getAndUpdate(used -> used <= most ? used + bytes : used) <= most;
    }

    public void giveBuffer(long bytes) {
        buffers.addAndGet(-bytes);
    }

    public RuntimeStatus.Memory status() {
        return new RuntimeStatus.Memory(
                size,
                buffers.get() + grants.used(),
                holdings.used(),
                grants.waiting(),
                grants.refusals(),
                holdings.refusals());
    }
}
