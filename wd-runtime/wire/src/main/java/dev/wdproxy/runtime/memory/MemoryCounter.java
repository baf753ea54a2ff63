package dev.wdproxy.runtime.memory;

import dev.wdproxy.spi.ProxyException;

/** Counts the memory of one piece of work, and charges an account in batches. Not thread-safe. */
public final class MemoryCounter implements AutoCloseable {
    private static final long BATCH_BYTES = 8 * 1024;

    private final Account account;
    private long total;
    private long charged;

    public MemoryCounter(Account account) {
        this.account = account;
    }

    /** Counts bytes that are about to be allocated or, with a negative number, bytes that were freed. */
    public void add(long bytes) throws ProxyException {
        total += bytes;
        if (Math.abs(total - charged) > BATCH_BYTES) {
            flush();
        }
    }

    public long total() {
        return total;
    }

    /**
     * Keeps some of the bytes charged for as long as {@code object} is reachable, even after this counter is closed.
     */
    public void transferTo(Object object, long bytes) throws ProxyException {
        if (charged < bytes) {
            flush();
        }
        total -= bytes;
        charged -= bytes;
        account.releaseWhenCollected(object, bytes);
    }

    /** Transfers all counted bytes to an object, unless they were too few to be charged to the account. */
    public void transferAllIfLarge(Object object) throws ProxyException {
        if (charged > 0) {
            transferTo(object, total);
        }
    }

    private void flush() throws ProxyException {
        if (total > charged) {
            account.acquire(total - charged);
        } else {
            account.release(charged - total);
        }
        charged = total;
    }

    /** Releases all bytes that were not transferred to an object. */
    @Override
    public void close() {
        if (charged != 0) {
            account.release(charged);
        }
        total = 0;
        charged = 0;
    }
}
