package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.message.Exchange;
import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds and limits the connections to one endpoint. The pool survives reloads; its callers open the connections. */
final class ConnectionPool {
    /**
     * How long after it was sent an abandoned call still counts as running, if its server stays silent. This equals
     * Hive's default timeout, so ordinary calls avoid the system calls that keep a socket open past its deadline.
     */
    static final long LONGEST_CALL_NANOS = Duration.ofMinutes(10).toNanos();

    /** All open connections: busy, idle or abandoned. */
    final Set<BackendConnection> connections = ConcurrentHashMap.newKeySet();

    private final Pools pools;
    private final String endpoint;
    private final ReentrantLock lock = new ReentrantLock();
    private final FairLimiter limiter;
    private final IdleConnections idle = new IdleConnections();
    private final List<Lease> abandoned = new ArrayList<>();

    /** The backends that use this pool. The limits of the last one apply. */
    private final List<PoolHandle> handles = new CopyOnWriteArrayList<>();

    /** The number of idle connections plus the number of leases. */
    private int open;

    ConnectionPool(Pools pools, String endpoint, int capacity) {
        this.pools = pools;
        this.endpoint = endpoint;
        limiter = new FairLimiter(lock, capacity);
    }

    boolean serves(String metastore, String name, List<?> addresses) {
        return endpoint.equals(name)
                && handles.stream()
                        .anyMatch(handle -> handle.metastore.name().equals(metastore)
                                && !Collections.disjoint(handle.addresses, addresses));
    }

    /** Registers a backend. Its limits do not apply yet, because its generation may still fail to start. */
    PoolHandle join(MetastoreEntry metastore, List<?> addresses, @Nullable ConnectionSettings settings) {
        KnownServers servers = settings == null ? null : new KnownServers(settings);
        for (PoolHandle other : handles) {
            if (settings != null && other.servers != null && other.servers.settings.isSameAs(settings)) {
                servers = other.servers;
            }
        }
        PoolHandle handle = new PoolHandle(this, metastore, addresses, servers);
        handles.add(0, handle);
        return handle;
    }

    void applyLimits(PoolHandle handle) {
        handles.add(handle);
        handles.remove(handle);
        applyCurrentLimits();
    }

    /** Unregisters a backend, and returns true if another backend still uses this pool. */
    boolean leave(PoolHandle handle) {
        handles.remove(handle);
        applyCurrentLimits();
        return !handles.isEmpty();
    }

    private void applyCurrentLimits() {
        if (!handles.isEmpty()) {
            int capacity = handles.get(handles.size() - 1).metastore.pool().maxConnections();
            pools.closeInBackground(locked(() -> {
                limiter.resize(capacity);
                return removeIdle(connection -> open > capacity);
            }));
        }
    }

    Lease acquire(Exchange exchange, @Nullable KnownServers servers, long now, long deadline)
            throws InterruptedException, TimeoutException, ProxyException {
        Session.Identity identity = exchange.identity();
        Object user = FairLimiter.userOf(exchange.caller());
        Lease lease;
        BackendConnection evicted = null;
        lock.lock();
        try {
            lease = new Lease(limiter.acquire(user, deadline, exchange::isCancelled));
            lease.connection = idle.take(identity, servers, now);
            if (lease.connection == null) {
                if (open >= limiter.capacity() && idle.size() > 0) {
                    evicted = idle.evict(now);
                } else {
                    addToOpenCount(1);
                }
            }
        } finally {
            lock.unlock();
        }
        if (evicted != null) {
            evicted.close();
        }
        return lease;
    }

    private void release(Lease lease) {
        BackendConnection connection = lease.connection;
        if (connection != null && connection.isAbandoned() && keepPermitIfRunning(lease, connection)) {
            return;
        }
        if (connection != null && connection.isReusable() && returnToIdle(lease, connection)) {
            pools.trim();
            return;
        }
        try {
            lease.discard();
        } finally {
            lock.lock();
            try {
                addToOpenCount(-1);
                limiter.release(lease.share);
            } finally {
                lock.unlock();
            }
        }
    }

    private boolean returnToIdle(Lease lease, BackendConnection connection) {
        connection.lastThread = Thread.currentThread().getId();
        connection.lastUsedAt = Watchdog.now();
        lock.lock();
        try {
            if (open > limiter.capacity() || !hasCurrentSettings(connection)) {
                return false;
            }
            idle.add(connection);
            limiter.release(lease.share);
            return true;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Keeps the permit of a timed-out call until the server finishes: closing the connection would not stop the call.
     */
    private boolean keepPermitIfRunning(Lease lease, BackendConnection connection) {
        boolean running =
                Watchdog.now() - connection.waitingSince < LONGEST_CALL_NANOS && !connection.hasInputOrClosed();
        return running
                && locked(() -> handles.stream().anyMatch(handle -> handle.addresses.contains(connection.address))
                        && abandoned.add(lease));
    }

    /** Releases the permits of the abandoned calls that have ended. */
    void releaseFinishedAbandoned() {
        List<Lease> leases = locked(() -> {
            List<Lease> all = List.copyOf(abandoned);
            abandoned.clear();
            return all;
        });
        leases.forEach(this::release);
    }

    boolean hasAbandoned() {
        return locked(() -> !abandoned.isEmpty());
    }

    private boolean hasCurrentSettings(BackendConnection connection) {
        for (PoolHandle handle : handles) {
            if (handle.servers == connection.servers) {
                return true;
            }
        }
        return false;
    }

    /** Closes idle connections whose settings no backend uses any more. Busy ones are closed when they are released. */
    void closeObsolete() {
        closeIdle(connection -> !hasCurrentSettings(connection));
        releaseFinishedAbandoned();
    }

    void closeIdle(Predicate<BackendConnection> filter) {
        locked(() -> removeIdle(filter)).forEach(BackendConnection::close);
    }

    /** Closes, in the background, the connections that have been idle since {@code time} or longer. */
    void closeIdleSince(long time) {
        pools.closeInBackground(locked(() -> removeIdle(connection -> connection.lastUsedAt <= time)));
    }

    private List<BackendConnection> removeIdle(Predicate<BackendConnection> filter) {
        List<BackendConnection> removed = new ArrayList<>();
        idle.removeIf(connection -> {
            boolean matches = filter.test(connection);
            if (matches) {
                removed.add(connection);
                addToOpenCount(-1);
            }
            return matches;
        });
        return removed;
    }

    /** When the longest idle connection was last used, or {@link Watchdog#NEVER} if none is idle. */
    long idleSince() {
        return locked(idle::oldestUse);
    }

    private void addToOpenCount(int change) {
        open += change;
        pools.open.addAndGet(change);
    }

    String exhaustedMessage() {
        return locked(() -> "all " + limiter.capacity() + " of its connections stayed busy"
                + (limiter.inUse() < limiter.capacity() ? ", except those that are kept for other users" : ""));
    }

    RuntimeStatus.Pool status(Endpoint owner) {
        return locked(() -> new RuntimeStatus.Pool(
                owner.metastore(), owner.name(), limiter.inUse(), idle.size(), limiter.waiting(), limiter.capacity()));
    }

    private <T> T locked(Supplier<T> step) {
        lock.lock();
        try {
            return step.get();
        } finally {
            lock.unlock();
        }
    }

    /** One call's permit and connection. A lease must be released exactly once. */
    final class Lease {
        private final FairLimiter.UserShare share;

        /** Null if no idle connection matched, or after {@link #discard}; the caller then opens one. */
        @Nullable
        BackendConnection connection;

        private Lease(FairLimiter.UserShare share) {
            this.share = share;
        }

        /** Closes the connection, but keeps the permit. */
        void discard() {
            BackendConnection old = connection;
            connection = null;
            if (old != null) {
                old.close();
            }
        }

        void release() {
            ConnectionPool.this.release(this);
        }
    }
}
