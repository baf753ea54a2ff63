package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.runtime.wire.Watchdog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A pool's idle connections: chooses which to reuse and which to evict. Guarded by the pool's lock. */
final class IdleConnections {
    private static final long BACK_TO_BACK_NANOS = Duration.ofMillis(100).toNanos();
    private static final long STALE_NANOS = Duration.ofMinutes(1).toNanos();

    /** Longest idle first. The list is no longer than the pool's cap, so a linear search is cheap. */
    private final List<BackendConnection> idle = new ArrayList<>();

    void add(BackendConnection connection) {
        idle.add(connection);
    }

    /**
     * Takes the most recently used match, so that surplus connections age and are closed. But a thread that calls back
     * to back gets its previous connection: passing sockets between threads makes Linux move threads between cores.
     */
    @Nullable
    BackendConnection take(Session.Identity identity, @Nullable KnownServers servers, long now) {
        long thread = Thread.currentThread().getId();
        int newest = -1;
        for (int i = idle.size() - 1; i >= 0; i--) {
            BackendConnection connection = idle.get(i);
            boolean own = connection.lastThread == thread && now - connection.lastUsedAt < BACK_TO_BACK_NANOS;
            if ((own || newest < 0) && connection.servers == servers && connection.identity.equals(identity)) {
                if (own) {
                    return idle.remove(i);
                }
                newest = i;
            }
        }
        return newest < 0 ? null : idle.remove(newest);
    }

    /**
     * Evicts a stale connection, or else a user's second, or else a random one. LRU would be worse: if nine users take
     * turns on eight connections, the longest idle is always the one that is needed next.
     */
    BackendConnection evict(long now) {
        if (now - oldestUse() > STALE_NANOS) {
            return idle.remove(0);
        }
        int victim = ThreadLocalRandom.current().nextInt(idle.size());
        Set<Session.Identity> seen = new HashSet<>();
        for (int i = idle.size() - 1; i >= 0; i--) {
            if (!seen.add(idle.get(i).identity)) {
                victim = i;
            }
        }
        return idle.remove(victim);
    }

    /** Removes the matching connections, testing the longest idle first. */
    void removeIf(Predicate<BackendConnection> filter) {
        idle.removeIf(filter);
    }

    long oldestUse() {
        return idle.isEmpty() ? Watchdog.NEVER : idle.get(0).lastUsedAt;
    }

    int size() {
        return idle.size();
    }
}
