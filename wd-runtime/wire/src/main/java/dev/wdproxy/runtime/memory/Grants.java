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
 * Shares out the memory for calls' work. Calls draw on a shared part, in which each must leave room for smaller calls
 * and for other users. One that does not fit there waits for its <i>turn</i> at a second part, which serves one call at
 * a time and is as large as a call may get. So the call whose turn it is never waits, and calls that all hold some
 * memory and want more cannot deadlock. Turns go round the users, and a call that has stopped asking, as one
 * does that waits for a metastore, loses its turn if the shared part can take what it holds.
 *
 * <p>An account's lock may be taken within this one, and never the other way round.
 */
final class Grants {
    private static final long STALLED_NANOS = Duration.ofMillis(500).toNanos();

    private final long shared;
    private final long mostForOneCall;
    private final Duration waitTimeout;

    private final Map<String, Long> sharedByUser = new HashMap<>();
    private final List<Account> waiting = new ArrayList<>();
    /** The lasting accounts that hold memory between calls. Some of it may be garbage. */
    private final Set<Account> lasting = new HashSet<>();

    private long sharedUsed;
    private @Nullable Account turn;
    private long turnUsedAt;
    private long refusals;

    Grants(long shared, long mostForOneCall, Duration waitTimeout) {
        this.shared = shared;
        this.mostForOneCall = mostForOneCall;
        this.waitTimeout = waitTimeout;
    }

    long mostForOneCall() {
        return mostForOneCall;
    }

    /** Grants what an account needs, if that takes no wait. */
    synchronized boolean tryCover(Account account) {
        long need = account.need();
        if (need <= account.granted) {
            return true;
        }
        // Rounded up, so that a growing call comes here a logarithmic number of times.
        long ample = Math.min(need + need / 8 + Account.STEP, mostForOneCall);
        if (need > mostForOneCall) {
            return false;
        } else if (account != turn && fitsShared(account, ample)) {
            setShared(account, ample);
            return true;
        } else if (turn == null ? waiting.isEmpty() || waiting.get(0) == account : mayDisplace(account, turn, need)) {
            setShared(account, 0);
            if (turn != null) {
                endTurn(turn, turn.granted);
            }
            turn = account;
            sendToBack(account.user());
            notifyAll();
        }
        if (account == turn) {
            account.granted = ample;
            turnUsedAt = System.nanoTime();
        }
        return account == turn;
    }

    /** A user's calls of one size do not displace each other, or a flood of them would fill the shared part. */
    private boolean mayDisplace(Account account, Account holder, long need) {
        return account != holder
                && System.nanoTime() - turnUsedAt >= STALLED_NANOS
                && (need > holder.granted || !account.user().equals(holder.user()))
                && sharedUsed - account.granted + holder.granted <= shared - shared / 8;
    }

    private void endTurn(Account holder, long keeps) {
        turn = null;
        holder.granted = keeps;
        addShared(holder.user(), keeps);
    }

    /** Grants what an account needs, waiting if it must. */
    synchronized void cover(Account account) throws ProxyException {
        long deadline = System.nanoTime() + waitTimeout.toNanos();
        waiting.add(account);
        try {
            while (!tryCover(account)) {
                long left = deadline - System.nanoTime();
                long need = account.need();
                if (need > mostForOneCall) {
                    throw refusal("it needs " + megabytes(need) + " of memory, and one call may use "
                            + megabytes(mostForOneCall)
                            + "; ask for less at a time, or raise memory.budget and the heap");
                } else if (left <= 0) {
                    throw refusal("other large calls held the memory that it needs for all of memory.wait-timeout");
                }
                if (!lasting.isEmpty()) {
                    Collector.runIfDue();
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
    synchronized void settle(Account account) {
        long need = Math.min(account.need(), account.granted);
        if (account != turn) {
            setShared(account, need);
        } else if (need == 0 || fitsShared(account, need)) {
            endTurn(account, need);
        } else {
            account.granted = need;
        }
        if (account.isLasting && need > 0) {
            lasting.add(account);
        } else if (account.isLasting) {
            lasting.remove(account);
        }
        notifyAll();
    }

    private boolean fitsShared(Account account, long bytes) {
        long growth = bytes - (account == turn ? 0 : account.granted);
        long ofUser = sharedByUser.getOrDefault(account.user(), 0L) + growth;
        return bytes + ofUser / 2 <= shared - sharedUsed - growth;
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
        return sharedUsed + (turn == null ? 0 : turn.granted);
    }

    synchronized int waiting() {
        return waiting.size();
    }

    synchronized long refusals() {
        return refusals;
    }
}
