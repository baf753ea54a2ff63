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

/** The connections to one endpoint, and the cap on them. It outlasts reloads, and opens none itself. */
final class ConnectionPool {
    /**
     * Until what age a call that wd has given up counts as running, if its server says nothing more. It is Hive's default
     * timeout, so that ordinary calls are spared the system calls that keep a socket open past its deadline.
     */
    static final long LONGEST_CALL_NANOS = Duration.ofMinutes(10).toNanos();

    /** Those that are open, whatever they do. */
    final Set<BackendConnection> connections = ConcurrentHashMap.newKeySet();

    private final Pools pools;
    private final String endpoint;
    private final ReentrantLock lock = new ReentrantLock();
    private final Places places;
    private final IdleConnections idle = new IdleConnections();
    private final List<Lease> abandoned = new ArrayList<>();

    /** The one whose limits hold comes last. */
    private final List<Membership> members = new CopyOnWriteArrayList<>();

    /** The idle connections, and one for each lease. */
    private int open;

    ConnectionPool(Pools pools, String endpoint, int capacity) {
        this.pools = pools;
        this.endpoint = endpoint;
        places = new Places(lock, capacity);
    }

    boolean serves(String metastore, String name, List<?> addresses) {
        return endpoint.equals(name)
                && members.stream()
                        .anyMatch(member -> member.metastore.name().equals(metastore)
                                && !Collections.disjoint(member.addresses, addresses));
    }

    /** It changes no limit yet: the new generation may still fail to start. */
    Membership join(MetastoreEntry metastore, List<?> addresses, @Nullable Terms terms) {
        KnownServers servers = terms == null ? null : new KnownServers(terms);
        for (Membership other : members) {
            if (terms != null && other.servers != null && other.servers.terms.areSameAs(terms)) {
                servers = other.servers;
            }
        }
        Membership member = new Membership(this, metastore, addresses, servers);
        members.add(0, member);
        return member;
    }

    void prevail(Membership member) {
        members.add(member);
        members.remove(member);
        followLastMember();
    }

    /** Returns whether any member is left. */
    boolean leave(Membership member) {
        members.remove(member);
        followLastMember();
        return !members.isEmpty();
    }

    private void followLastMember() {
        if (!members.isEmpty()) {
            int capacity = members.get(members.size() - 1).metastore.pool().maxConnections();
            pools.closeInBackground(locked(() -> {
                places.resize(capacity);
                return removeIdle(connection -> open > capacity);
            }));
        }
    }

    Lease acquire(Exchange exchange, @Nullable KnownServers servers, long now, long deadline)
            throws InterruptedException, TimeoutException, ProxyException {
        Session.Identity identity = exchange.identity();
        Object user = Places.userOf(exchange.caller());
        Lease lease;
        BackendConnection evicted = null;
        lock.lock();
        try {
            lease = new Lease(places.take(user, deadline, exchange::isUnwanted));
            lease.connection = idle.take(identity, servers, now);
            if (lease.connection == null) {
                if (open >= places.capacity() && idle.size() > 0) {
                    evicted = idle.evict(now);
                } else {
                    count(1);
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
        if (connection != null && connection.isAbandoned() && holdOn(lease, connection)) {
            return;
        }
        if (connection != null && connection.isReusable() && keep(lease, connection)) {
            pools.trim();
            return;
        }
        try {
            lease.discard();
        } finally {
            lock.lock();
            try {
                count(-1);
                places.give(lease.share);
            } finally {
                lock.unlock();
            }
        }
    }

    private boolean keep(Lease lease, BackendConnection connection) {
        connection.lastThread = Thread.currentThread().getId();
        connection.answeredAt = Watchdog.now();
        lock.lock();
        try {
            if (open > places.capacity() || !isWanted(connection)) {
                return false;
            }
            idle.add(connection);
            places.give(lease.share);
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Closing a connection does not stop its call, so the call keeps its place until the server is done with it. */
    private boolean holdOn(Lease lease, BackendConnection connection) {
        boolean running = Watchdog.now() - connection.waitingSince < LONGEST_CALL_NANOS && !connection.hasNews();
        return running
                && locked(() -> members.stream().anyMatch(member -> member.addresses.contains(connection.address))
                        && abandoned.add(lease));
    }

    /** Frees the places of the abandoned calls that have ended. */
    void reviewAbandoned() {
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

    private boolean isWanted(BackendConnection connection) {
        for (Membership member : members) {
            if (member.servers == connection.servers) {
                return true;
            }
        }
        return false;
    }

    /** Closes what was opened on terms that no member has any more. Busy connections follow as they come back. */
    void closeUnwanted() {
        closeIdle(connection -> !isWanted(connection));
        reviewAbandoned();
    }

    void closeIdle(Predicate<BackendConnection> which) {
        locked(() -> removeIdle(which)).forEach(BackendConnection::close);
    }

    /** Closes those that have been idle since that time or longer, and does not wait for it. */
    void closeIdleSince(long time) {
        pools.closeInBackground(locked(() -> removeIdle(connection -> connection.answeredAt <= time)));
    }

    private List<BackendConnection> removeIdle(Predicate<BackendConnection> which) {
        List<BackendConnection> removed = new ArrayList<>();
        idle.removeIf(connection -> {
            boolean goes = which.test(connection);
            if (goes) {
                removed.add(connection);
                count(-1);
            }
            return goes;
        });
        return removed;
    }

    /** When the longest idle connection was last used; never, if none is idle. */
    long idleSince() {
        return locked(idle::since);
    }

    private void count(int change) {
        open += change;
        pools.open.addAndGet(change);
    }

    String whyFull() {
        return locked(() -> "all " + places.capacity() + " of its connections stayed busy"
                + (places.taken() < places.capacity() ? ", except those that are kept for other users" : ""));
    }

    RuntimeStatus.Pool status(Endpoint of) {
        return locked(() -> new RuntimeStatus.Pool(
                of.metastore(), of.name(), places.taken(), idle.size(), places.waiting(), places.capacity()));
    }

    private <T> T locked(Supplier<T> step) {
        lock.lock();
        try {
            return step.get();
        } finally {
            lock.unlock();
        }
    }

    /** One call's place. It must be released once. */
    final class Lease {
        private final Places.Share share;

        /** Null while the place is empty, for the caller to fill. */
        @Nullable
        BackendConnection connection;

        private Lease(Places.Share share) {
            this.share = share;
        }

        /** Closes the connection, and keeps the place. */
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
