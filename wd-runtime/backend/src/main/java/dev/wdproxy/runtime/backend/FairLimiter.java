package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.ProxyException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Limits the concurrent calls to one endpoint, and shares the permits fairly among users. A running call cannot be
 * preempted, so the last eighth of the permits is reserved for users who hold few. A released permit goes to the
 * waiting user who holds the fewest. Callers must hold the lock.
 */
final class FairLimiter {
    private static final int RESERVE_DIVISOR = 8;
    private static final long CLIENT_CHECK_NANOS = Duration.ofSeconds(1).toNanos();

    private final Lock lock;
    private final Map<Object, UserShare> shares = new HashMap<>();

    /** The users who have waiting calls, in round-robin order. */
    private final Set<UserShare> queued = new LinkedHashSet<>();

    private int capacity;
    private int inUse;

    FairLimiter(Lock lock, int capacity) {
        this.lock = lock;
        this.capacity = capacity;
    }

    /**
     * The key of a caller's share. Anonymous callers have one share a host; wd's own calls, with no address, have one.
     */
    static Object userOf(Caller caller) {
        return caller.user().isPresent() ? caller.user() : caller.address();
    }

    /**
     * Acquires a permit, waiting until the deadline if necessary.
     *
     * @throws ProxyException if the client disconnected while the call waited
     */
    UserShare acquire(Object user, long deadline, BooleanSupplier clientHasGone)
            throws InterruptedException, TimeoutException, ProxyException {
        UserShare share = shares.computeIfAbsent(user, UserShare::new);
        // This jumps no queue: users who are still waiting hold too many permits to get one of the free ones.
        if (canAcquire(share)) {
            share.held++;
            inUse++;
            return share;
        }
        Waiter waiter = new Waiter(lock.newCondition());
        share.waiters.add(waiter);
        queued.add(share);
        boolean served = false;
        try {
            await(waiter, deadline, clientHasGone);
            served = true;
            return share;
        } finally {
            if (!waiter.granted) {
                share.waiters.remove(waiter);
                requeue(share);
            } else if (!served) {
                release(share);
            }
        }
    }

    private void await(Waiter waiter, long deadline, BooleanSupplier clientHasGone)
            throws InterruptedException, TimeoutException, ProxyException {
        while (!waiter.granted) {
            long left = deadline - Watchdog.now();
            if (left <= 0) {
                throw new TimeoutException();
            }
            long unused = waiter.wakeUp.awaitNanos(Math.min(left, CLIENT_CHECK_NANOS));
            lock.unlock();
            try {
                if (clientHasGone.getAsBoolean()) {
                    throw new ProxyException("its client left while it waited for a connection");
                }
            } finally {
                lock.lock();
            }
        }
    }

    void release(UserShare share) {
        share.held--;
        inUse--;
        requeue(share);
        grant();
    }

    /** Changes the cap. If it is lowered, running calls continue, and no new call starts until they are below it. */
    void resize(int permits) {
        capacity = permits;
        grant();
    }

    private boolean canAcquire(UserShare share) {
        int reserved = Math.max(1, capacity / RESERVE_DIVISOR);
        return capacity - inUse > Math.min(share.held, reserved);
    }

    private void grant() {
        for (UserShare next = nextInLine(); next != null && canAcquire(next); next = nextInLine()) {
            Waiter waiter = next.waiters.remove();
            waiter.granted = true;
            waiter.wakeUp.signal();
            next.held++;
            inUse++;
            requeue(next);
        }
    }

    private @Nullable UserShare nextInLine() {
        if (queued.isEmpty()) {
            return null;
        }
        UserShare fewest = null;
        for (UserShare share : queued) {
            if (share.held == 0) {
                return share;
            }
            if (fewest == null || share.held < fewest.held) {
                fewest = share;
            }
        }
        return fewest;
    }

    /** Moves a user to the back of the queue if it has waiters, or removes its share if it holds no permit either. */
    private void requeue(UserShare share) {
        if (!queued.isEmpty()) {
            queued.remove(share);
        }
        if (!share.waiters.isEmpty()) {
            queued.add(share);
        } else if (share.held == 0) {
            shares.remove(share.user);
        }
    }

    int capacity() {
        return capacity;
    }

    int inUse() {
        return inUse;
    }

    int waiting() {
        return queued.stream().mapToInt(share -> share.waiters.size()).sum();
    }

    /** One user's permits and waiting calls. */
    static final class UserShare {
        private final Object user;
        private final Queue<Waiter> waiters = new ArrayDeque<>(0);
        private int held;

        private UserShare(Object user) {
            this.user = user;
        }
    }

    private static final class Waiter {
        final Condition wakeUp;
        boolean granted;

        Waiter(Condition wakeUp) {
            this.wakeUp = wakeUp;
        }
    }
}
