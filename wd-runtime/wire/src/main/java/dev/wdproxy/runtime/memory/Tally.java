package dev.wdproxy.runtime.memory;

import dev.wdproxy.spi.ProxyException;

/** Adds up the memory of one piece of work, and takes it from an account in lumps. For one thread. */
public final class Tally implements AutoCloseable {
    private static final long LUMP = 8 * 1024;

    private final Account account;
    private long total;
    private long taken;

    public Tally(Account account) {
        this.account = account;
    }

    /** Counts bytes that are about to be used, or with a negative number, some that no longer are. */
    public void add(long bytes) throws ProxyException {
        total += bytes;
        if (Math.abs(total - taken) > LUMP) {
            settle();
        }
    }

    public long total() {
        return total;
    }

    /** Leaves some of the bytes counted for as long as an object is reachable, whatever becomes of this tally. */
    public void leaveWith(Object object, long bytes) throws ProxyException {
        if (taken < bytes) {
            settle();
        }
        total -= bytes;
        taken -= bytes;
        account.giveWith(object, bytes);
    }

    /** Leaves all with an object, unless it is too little to have been taken. */
    public void leaveWithIfLarge(Object object) throws ProxyException {
        if (taken > 0) {
            leaveWith(object, total);
        }
    }

    private void settle() throws ProxyException {
        if (total > taken) {
            account.take(total - taken);
        } else {
            account.give(taken - total);
        }
        taken = total;
    }

    /** Gives back all that was not left with an object. */
    @Override
    public void close() {
        if (taken != 0) {
            account.give(taken);
        }
        total = 0;
        taken = 0;
    }
}
