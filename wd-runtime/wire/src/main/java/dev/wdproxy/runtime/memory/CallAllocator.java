package dev.wdproxy.runtime.memory;

import dev.wdproxy.spi.ProxyException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Allocates the working memory of calls from two regions. Calls draw on the <i>shared</i> region, in which each must
 * leave room for smaller calls and for other users. A call that does not fit there waits for the <i>exclusive</i>
 * region, which serves one call at a time and is as large as any call may grow. Its owner therefore never waits, so
 * calls that all hold some memory and want more cannot deadlock.
 *
 * <p>The exclusive region goes to users in round-robin order. An owner that has stopped allocating, for example while
 * it waits for a metastore, is preempted if the shared region has room for what it holds.
 *
 * <p>Lock order: this object first, then an account.
 */
final class CallAllocator {
    private static final long STALLED_NANOS = Duration.ofMillis(500).toNanos();

    private final long sharedCapacity;
    private final long maxPerCall;
    private final Duration waitTimeout;

    private final Map<String, Long> sharedByUser = new HashMap<>();
    private final List<Account> waiting = new ArrayList<>();
    /** The long-lived accounts that hold memory between calls. Some of that memory may be garbage. */
    private final Set<Account> longLived = new HashSet<>();

    private long sharedUsed;
    private @Nullable Account exclusiveOwner;
    private long ownerLastGrantAt;
    private long refusals;

    CallAllocator(long sharedCapacity, long maxPerCall, Duration waitTimeout) {
        this.sharedCapacity = sharedCapacity;
        this.maxPerCall = maxPerCall;
        this.waitTimeout = waitTimeout;
    }

    long maxPerCall() {
        return maxPerCall;
    }

    /** Grants what an account needs, if that is possible without waiting. */
    synchronized boolean tryGrant(Account account) {
        long need = account.need();
        if (need <= account.granted) {
            return true;
        }
        // Rounded up, so that a growing call asks only a logarithmic number of times.
        long roundedUp = Math.min(need + need / 8 + Account.STEP, maxPerCall);
        if (need > maxPerCall) {
            return false;
        } else if (account != exclusiveOwner && fitsShared(account, roundedUp)) {
            setShared(account, roundedUp);
            return true;
        } else if (exclusiveOwner == null
                ? waiting.isEmpty() || waiting.get(0) == account
                : mayPreempt(account, exclusiveOwner, need)) {
            setShared(account, 0);
            if (exclusiveOwner != null) {
                moveToShared(exclusiveOwner, exclusiveOwner.granted);
            }
            exclusiveOwner = account;
            sendToBack(account.user());
            notifyAll();
        }
        if (account == exclusiveOwner) {
            account.granted = roundedUp;
            ownerLastGrantAt = System.nanoTime();
        }
        return account == exclusiveOwner;
    }

    /**
     * A user's call preempts another of that user's only if it is larger, or a flood of equal calls would fill the
     * shared region.
     */
    private boolean mayPreempt(Account account, Account owner, long need) {
        return account != owner
                && System.nanoTime() - ownerLastGrantAt >= STALLED_NANOS
                && (need > owner.granted || !account.user().equals(owner.user()))
                && sharedUsed - account.granted + owner.granted <= sharedCapacity - sharedCapacity / 8;
    }

    private void moveToShared(Account owner, long bytes) {
        exclusiveOwner = null;
        owner.granted = bytes;
        addShared(owner.user(), bytes);
    }

    /** Grants what an account needs, waiting up to the timeout if necessary. */
    synchronized void grant(Account account) throws ProxyException {
        long deadline = System.nanoTime() + waitTimeout.toNanos();
        waiting.add(account);
        try {
            while (!tryGrant(account)) {
                long left = deadline - System.nanoTime();
                long need = account.need();
                if (need > maxPerCall) {
                    throw refusal("it needs " + megabytes(need) + " of memory, and one call may use "
                            + megabytes(maxPerCall)
                            + "; ask for less at a time, or raise memory.budget and the heap");
                } else if (left <= 0) {
                    throw refusal("other large calls held the memory that it needs for all of memory.wait-timeout");
                }
                if (!longLived.isEmpty()) {
                    ForcedGc.runIfDue();
                }
                TimeUnit.NANOSECONDS.timedWait(this, Math.min(left, STALLED_NANOS));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProxyException("the call was interrupted", e);
        } finally {
            waiting.remove(account);
            notifyAll();
        }
    }

    /** Takes back what an account no longer needs. */
    synchronized void reclaim(Account account) {
        long need = Math.min(account.need(), account.granted);
        if (account != exclusiveOwner) {
            setShared(account, need);
        } else if (need == 0 || fitsShared(account, need)) {
            moveToShared(account, need);
        } else {
            account.granted = need;
        }
        if (account.isLongLived && need > 0) {
            longLived.add(account);
        } else if (account.isLongLived) {
            longLived.remove(account);
        }
        notifyAll();
    }

    private boolean fitsShared(Account account, long bytes) {
        long growth = bytes - (account == exclusiveOwner ? 0 : account.granted);
        long ofUser = sharedByUser.getOrDefault(account.user(), 0L) + growth;
        return bytes + ofUser / 2 <= sharedCapacity - sharedUsed - growth;
    }

    private void setShared(Account account, long bytes) {
        addShared(account.user(), bytes - account.granted);
        account.granted = bytes;
    }

    private void addShared(String user, long growth) {
        sharedUsed += growth;
        sharedByUser.merge(user, growth, Long::sum);
        sharedByUser.remove(user, 0L);
    }

    private void sendToBack(String user) {
        List<Account> own =
                waiting.stream().filter(other -> other.user().equals(user)).toList();
        waiting.removeIf(other -> other.user().equals(user));
        waiting.addAll(own);
    }

    private MemoryBudgetException refusal(String reason) {
        refusals++;
        return new MemoryBudgetException(reason);
    }

    private static String megabytes(long bytes) {
        return String.format(Locale.ROOT, "%.1f MB", bytes / 1048576.0);
    }

    synchronized long used() {
        return sharedUsed + (exclusiveOwner == null ? 0 : exclusiveOwner.granted);
    }

    synchronized int waiting() {
        return waiting.size();
    }

    synchronized long refusals() {
        return refusals;
    }
}
