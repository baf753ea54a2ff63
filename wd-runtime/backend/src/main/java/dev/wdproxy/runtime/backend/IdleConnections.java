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

/** Which of a pool's idle connections a call gets, and which one makes room. The pool's lock guards it. */
final class IdleConnections {
    private static final long BACK_TO_BACK_NANOS = Duration.ofMillis(100).toNanos();
    private static final long STALE_NANOS = Duration.ofMinutes(1).toNanos();

    /** Longest idle first. It is no longer than the cap, so a search is cheap. */
    private final List<BackendConnection> idle = new ArrayList<>();

    void add(BackendConnection connection) {
        idle.add(connection);
    }

    /**
     * The newest that fits, so that a surplus grows old and is closed. But a thread that calls back to back keeps its
     * own: handing sockets around makes Linux move threads between cores.
     */
    @Nullable
    BackendConnection take(Session.Identity identity, @Nullable KnownServers servers, long now) {
        long thread = Thread.currentThread().getId();
        int newest = -1;
        for (int i = idle.size() - 1; i >= 0; i--) {
            BackendConnection connection = idle.get(i);
            boolean own = connection.lastThread == thread && now - connection.answeredAt < BACK_TO_BACK_NANOS;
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
     * One that is stale, or a user's second, or else any. Not the longest idle: if nine users take turns on eight
     * connections, that is always the one that is needed next.
     */
    BackendConnection evict(long now) {
        if (now - since() > STALE_NANOS) {
            return idle.remove(0);
        }
        int victim = ThreadLocalRandom.current().nextInt(idle.size());
        Set<Session.Identity> newer = new HashSet<>();
        for (int i = idle.size() - 1; i >= 0; i--) {
            if (!newer.add(idle.get(i).identity)) {
                victim = i;
            }
        }
        return idle.remove(victim);
    }

    /** Asks about the longest idle first. */
    void removeIf(Predicate<BackendConnection> which) {
        idle.removeIf(which);
    }

    long since() {
        return idle.isEmpty() ? Watchdog.NEVER : idle.get(0).answeredAt;
    }

    int size() {
        return idle.size();
    }
}
