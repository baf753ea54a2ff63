package dev.wdproxy.runtime.memory;

import dev.wdproxy.spi.Reservation;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that calls and plugins may use. It is split into fixed parts, so that no kind of use can starve another.
 * When their part is full, message buffers spill to disk, plugins' reservations are refused, and calls wait.
 */
public final class Budget {
    private final long size;
    private final long bufferCapacity;
    private final AtomicLong buffers = new AtomicLong();
    private final PluginMemory pluginMemory;
    private final CallAllocator allocator;

    public Budget(long size, Duration waitTimeout) {
        this.size = size;
        long percent = size / 100;
        bufferCapacity = 15 * percent;
        pluginMemory = new PluginMemory(25 * percent);
        allocator = new CallAllocator(20 * percent, 40 * percent, waitTimeout);
    }

    /** Three fifths of the heap. The rest is for wd itself, small calls and the garbage collector. */
    public static long defaultSize() {
        return Runtime.getRuntime().maxMemory() / 5 * 3;
    }

    /** An account for one client call, including its side calls and legs. */
    public Account newAccount() {
        return new Account(allocator, false);
    }

    /**
     * An account for the results that one client returns to a plugin. Never closed: each counts until it is collected.
     */
    public Account newLongLivedAccount() {
        return new Account(allocator, true);
    }

    /** An empty reservation for what a plugin keeps between calls, such as a cache. */
    public Reservation newPluginReservation(String plugin) {
        return pluginMemory.open(plugin);
    }

    /**
     * Tries to reserve buffer space. A call gets at most a quarter of what is free, so that one with many replies
     * leaves room for others.
     */
    public boolean tryAcquireBuffer(long bytes, long heldByCall) {
        long maxUsed = bufferCapacity - 4 * (heldByCall + bytes);
        return buffers.getAndUpdate(used -> used <= maxUsed ? used + bytes : used) <= maxUsed;
    }

    public void releaseBuffer(long bytes) {
        buffers.addAndGet(-bytes);
    }

    public RuntimeStatus.Memory status() {
        return new RuntimeStatus.Memory(
                size,
                buffers.get() + allocator.used(),
                pluginMemory.used(),
                allocator.waiting(),
                allocator.refusals(),
                pluginMemory.refusals());
    }
}
