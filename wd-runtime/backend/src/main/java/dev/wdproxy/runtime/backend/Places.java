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
 * The cap on the calls at one endpoint, shared fairly among users. A running call cannot be taken back, so the last
 * eighth of the places is kept for users who hold few. A freed place goes to the waiting user who holds the fewest.
 * Every method needs the lock.
 */
final class Places {
    private static final int RESERVED_PART = 8;
    private static final long CLIENT_CHECK_NANOS = Duration.ofSeconds(1).toNanos();

    private final Lock lock;
    private final Map<Object, Share> shares = new HashMap<>();

    /** The shares that have waiters; the one whose turn it is comes first. */
    private final Set<Share> queued = new LinkedHashSet<>();

    private int capacity;
    private int taken;

    Places(Lock lock, int capacity) {
        this.lock = lock;
        this.capacity = capacity;
    }

    /** Callers with no name have a share for each host. wd's own calls, which have no address either, have one too. */
    static Object userOf(Caller caller) {
        return caller.user().isPresent() ? caller.user() : caller.address();
    }

    /** @throws ProxyException if it had to wait, and its client has gone meanwhile */
    Share take(Object user, long deadline, BooleanSupplier clientHasGone)
            throws InterruptedException, TimeoutException, ProxyException {
        Share share = shares.computeIfAbsent(user, Share::new);
        // Whoever still waits holds too many for the free places, so this passes nobody who could be served.
        if (admits(share)) {
            share.held++;
            taken++;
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
                give(share);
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
            long unused = waiter.turn.awaitNanos(Math.min(left, CLIENT_CHECK_NANOS));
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

    void give(Share share) {
        share.held--;
        taken--;
        requeue(share);
        grant();
    }

    /** Calls that run beyond a lowered cap go on, and no other starts until they are within it. */
    void resize(int places) {
        capacity = places;
        grant();
    }

    private boolean admits(Share share) {
        int reserved = Math.max(1, capacity / RESERVED_PART);
        return capacity - taken > Math.min(share.held, reserved);
    }

    private void grant() {
        for (Share next = neediest(); next != null && admits(next); next = neediest()) {
            Waiter waiter = next.waiters.remove();
            waiter.granted = true;
            waiter.turn.signal();
            next.held++;
            taken++;
            requeue(next);
        }
    }

    private @Nullable Share neediest() {
        if (queued.isEmpty()) {
            return null;
        }
        Share neediest = null;
        for (Share share : queued) {
            if (share.held == 0) {
                return share;
            }
            if (neediest == null || share.held < neediest.held) {
                neediest = share;
            }
        }
        return neediest;
    }

    /** Sends a share to the back of the queue, or forgets it if it has no more use. */
    private void requeue(Share share) {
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

    int taken() {
        return taken;
    }

    int waiting() {
        return queued.stream().mapToInt(share -> share.waiters.size()).sum();
    }

    /** What one user holds and waits for. */
    static final class Share {
        private final Object user;
        private final Queue<Waiter> waiters = new ArrayDeque<>(0);
        private int held;

        private Share(Object user) {
            this.user = user;
        }
    }

    private static final class Waiter {
        final Condition turn;
        boolean granted;

        Waiter(Condition turn) {
            this.turn = turn;
        }
    }
}
