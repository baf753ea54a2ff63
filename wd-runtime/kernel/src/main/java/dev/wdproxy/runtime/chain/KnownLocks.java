package dev.wdproxy.runtime.chain;

import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.spi.Metastore;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.jspecify.annotations.Nullable;

/** What is remembered of locks and transactions, in about 4 MB. Forgetting one only costs a listing. Safe on any thread. */
final class KnownLocks {
    private static final long MOST_BYTES = 4 << 20;
    private static final int OBJECT_BYTES = 256;

    /** A lock can expire unseen, and a metastore that is restored from a backup gives its ids out again. */
    private static final long LIFE_NANOS = Duration.ofMinutes(10).toNanos();

    record Handle(Metastore metastore, boolean isLock, long number) {}

    /**
     * A lock, or a transaction with its locks so far.
     *
     * @param connection the client's connection that opened the transaction, while no other has locked within it
     */
    record Known(
            List<ShowLocksResponseElement> parts,
            boolean isGrantedHere,
            @Nullable WeakReference<Session> connection,
            long sinceNanos) {
        boolean isKeptOn(Session session) {
            return connection != null && connection.get() == session;
        }

        private long bytes() {
            long bytes = OBJECT_BYTES;
            for (ShowLocksResponseElement part : parts) {
                bytes += OBJECT_BYTES
                        + Stream.of(part.getDbname(), part.getTablename(), part.getPartname(), part.getUser())
                                .mapToLong(text -> text == null ? 0 : 2L * text.length())
                                .sum();
            }
            return bytes;
        }
    }

    private final Map<Handle, Known> known = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    synchronized @Nullable Known get(Handle id) {
        Known one = known.get(id);
        if (one != null && System.nanoTime() - one.sinceNanos() > LIFE_NANOS) {
            forget(id);
            return null;
        }
        return one;
    }

    synchronized void put(Handle id, Known value) {
        forget(id);
        if (value.bytes() > MOST_BYTES / 4) {
            return;
        }
        known.put(id, value);
        bytes += value.bytes();
        while (bytes > MOST_BYTES) {
            forget(known.keySet().iterator().next());
        }
    }

    /** Adds a lock to its transaction, if that is remembered. */
    synchronized void add(Handle transaction, List<ShowLocksResponseElement> parts, Session from) {
        Known before = known.get(transaction);
        if (before != null) {
            put(
                    transaction,
                    new Known(
                            Stream.concat(before.parts().stream(), parts.stream())
                                    .toList(),
                            true,
                            before.isKeptOn(from) ? before.connection() : null,
                            before.sinceNanos()));
        }
    }

    /** Forgets a transaction together with its locks. */
    synchronized void end(Handle id) {
        Known ended = forget(id);
        if (ended != null) {
            ended.parts().forEach(part -> forget(new Handle(id.metastore(), true, part.getLockid())));
        }
    }

    synchronized @Nullable Known forget(Handle id) {
        Known removed = known.remove(id);
        if (removed != null) {
            bytes -= removed.bytes();
        }
        return removed;
    }
}
