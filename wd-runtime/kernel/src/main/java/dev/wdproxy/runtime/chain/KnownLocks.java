package dev.wdproxy.runtime.chain;

import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.spi.Metastore;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.jspecify.annotations.Nullable;

/** A cache of locks and transactions, of about 4 MB. A miss only costs a listing. Safe on any thread. */
final class KnownLocks {
    private static final int MAX_BYTES = 4 << 20;
    private static final int OBJECT_BYTES = 256;
    /** A lock can expire unnoticed, and a metastore that is restored from a backup reuses its ids. */
    private static final long MAX_AGE_NANOS = Duration.ofMinutes(10).toNanos();

    /** The id of a lock or of a transaction. */
    record Handle(Metastore metastore, boolean isLock, long number) {}

    /**
     * A lock, or a transaction with its locks so far.
     *
     * @param connection the session that opened the transaction; null once another session has locked within it
     */
    record Known(
            List<ShowLocksResponseElement> parts,
            boolean isGrantedHere,
            @Nullable WeakReference<Session> connection,
            long sinceNanos) {
        boolean isOnlyUsedBy(Session session) {
            return connection != null && connection.get() == session;
        }

        private int bytes() {
            long characters = parts.stream()
                    .flatMap(part ->
                            Stream.of(part.getDbname(), part.getTablename(), part.getPartname(), part.getUser()))
                    .mapToLong(text -> text == null ? 0 : text.length())
                    .sum();
            return Ints.saturatedCast(OBJECT_BYTES * (parts.size() + 1L) + 2 * characters);
        }
    }

    /** Four segments, each with a quarter of the room, so that one huge lock cannot evict all others. */
    private final Map<Handle, Known> known = CacheBuilder.newBuilder()
            .concurrencyLevel(4)
            .maximumWeight(MAX_BYTES)
            .<Handle, Known>weigher((id, value) -> value.bytes())
            .build()
            .asMap();

    @Nullable
    Known get(Handle id) {
        Known found = known.get(id);
        return found == null || System.nanoTime() - found.sinceNanos() > MAX_AGE_NANOS ? null : found;
    }

    synchronized void put(Handle id, Known value) {
        known.put(id, value);
    }

    /** Adds a lock to its transaction, if that is cached. */
    synchronized void add(Handle transaction, List<ShowLocksResponseElement> parts, Session from) {
        Known before = known.get(transaction);
        if (before != null) {
            List<ShowLocksResponseElement> all =
                    Stream.concat(before.parts().stream(), parts.stream()).toList();
            WeakReference<Session> connection = before.isOnlyUsedBy(from) ? before.connection() : null;
            known.put(transaction, new Known(all, true, connection, before.sinceNanos()));
        }
    }

    /** Forgets a transaction together with its locks. */
    synchronized void end(Handle id) {
        Known ended = known.remove(id);
        if (ended != null) {
            ended.parts().forEach(part -> known.remove(new Handle(id.metastore(), true, part.getLockid())));
        }
    }

    synchronized void forget(Handle id) {
        known.remove(id);
    }
}
