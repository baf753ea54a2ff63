package dev.wdproxy.runtime.http;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.io.EndPoint;
import org.jspecify.annotations.Nullable;

/**
 * The connections of one port that no thread is serving: idle, still sending a request's head, or queued.
 *
 * <p>Refusing new connections at the cap would let slow clients lock out the liveness probe. So a new connection is
 * always admitted, and the address with the most connections loses its oldest.
 */
final class WaitingConnections {
    /** Up to this many connections count as one, so that a node's probes do not push each other out. */
    private static final int FEW = 4;

    private final int cap;
    private final long timeoutNanos;

    /** Oldest first. */
    private final Map<EndPoint, Waiter> waiters = new LinkedHashMap<>();

    private final Multiset<InetAddress> addresses = HashMultiset.create();

    WaitingConnections(int cap, Duration timeout) {
        this.cap = cap;
        timeoutNanos = timeout.toNanos();
    }

    /** Adds a connection, or restarts its clock. */
    void add(EndPoint connection, @Nullable Queued request) {
        Waiter evicted = null;
        boolean isOpen = false;
        synchronized (this) {
            take(connection);
            if (connection.getRemoteSocketAddress() instanceof InetSocketAddress remote && connection.isOpen()) {
                isOpen = true;
                waiters.put(connection, new Waiter(connection, remote.getAddress(), System.nanoTime(), request));
                addresses.add(remote.getAddress());
                evicted = waiters.size() > cap ? take(oldestOfBusiestAddress()) : null;
            }
        }
        if (evicted != null) {
            evicted.close();
        } else if (!isOpen && request != null) {
            request.abort();
        }
    }

    private EndPoint oldestOfBusiestAddress() {
        int most = addresses.entrySet().stream()
                .mapToInt(Multiset.Entry::getCount)
                .max()
                .orElseThrow();
        return waiters.values().stream()
                .filter(waiter -> most <= FEW || addresses.count(waiter.address) == most)
                .findFirst()
                .orElseThrow()
                .connection;
    }

    /** Takes out the connection of a request whose turn has come. False if that request has already been ended. */
    synchronized boolean startServing(EndPoint connection, Queued request) {
        Waiter waiter = waiters.get(connection);
        return waiter != null && request.equals(waiter.request) && take(connection) != null;
    }

    /** Forgets a connection that has closed. */
    void remove(EndPoint connection) {
        Waiter waiter = take(connection);
        if (waiter != null) {
            waiter.close();
        }
    }

    /** Ends what has waited too long. Unlike Jetty's idle timeout, this also ends a client that trickles bytes. */
    void expire() {
        List<Waiter> expired = new ArrayList<>();
        synchronized (this) {
            long now = System.nanoTime();
            waiters.values().stream()
                    .takeWhile(waiter -> now - waiter.since > timeoutNanos)
                    .forEach(expired::add);
            expired.forEach(waiter -> take(waiter.connection));
        }
        for (Waiter waiter : expired) {
            if (waiter.request != null) {
                waiter.request.timeOut();
            } else {
                waiter.close();
            }
        }
    }

    private synchronized @Nullable Waiter take(EndPoint connection) {
        Waiter waiter = waiters.remove(connection);
        if (waiter != null) {
            addresses.remove(waiter.address);
        }
        return waiter;
    }

    /** A request that waits for a thread. At most one of these methods is called, and then it is never served. */
    interface Queued {
        void timeOut();

        void abort();
    }

    private record Waiter(
            EndPoint connection,
            InetAddress address,
            long since,
            @Nullable Queued request) {
        void close() {
            connection.close();
            if (request != null) {
                request.abort();
            }
        }
    }
}
