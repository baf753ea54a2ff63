package dev.wdproxy.plugin.resolver;

import dev.wdproxy.plugin.resolver.KnownNames.Entry;
import dev.wdproxy.plugin.resolver.KnownNames.Query;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.support.name.MarkedName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Which databases each metastore had when wd last asked. It asks as itself, so that all users see one owner, and in the
 * background, one question at a time. Times are on the {@link Clock}.
 */
final class DatabaseLists {
    /** A list that is used when it is older than this is asked for again. */
    static final long FRESH_NANOS = Duration.ofSeconds(10).toNanos();

    /** How old a list may be that a write is sent by. One that is in steady use never gets so old. */
    private static final long TRUSTED_NANOS = 2 * FRESH_NANOS;

    private final PluginContext context;
    private final ExecutorService askers = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "wd-database-resolver");
        thread.setDaemon(true);
        return thread;
    });

    DatabaseLists(PluginContext context) {
        this.context = context;
        context.onClose(askers::shutdown);
    }

    /** What is known, however old; null if nothing is. It never waits. */
    @Nullable
    Held known(Member member, String catalog) {
        Held held = held(member, catalog);
        long since = Clock.now() - FRESH_NANOS;
        if (held != null && held.askedAt() < since) {
            refresh(member, catalog, since);
        }
        return held;
    }

    /** As {@link #known}, but it waits for a new list in place of an old one, unless the metastore is known to be slow. */
    @Nullable
    Held recent(Member member, String catalog) {
        Held held = known(member, catalog);
        long since = Clock.now() - TRUSTED_NANOS;
        return held == null || held.askedAt() >= since || member.known().slow
                ? held
                : askSince(member, catalog, since).held();
    }

    /** The catalogs in which it is known to have databases. */
    static Stream<String> catalogs(Member member) {
        return member.known().entries.entrySet().stream()
                .filter(entry -> entry.getKey().viewer().equals(KnownNames.WD)
                        && !entry.getValue().rows().text().isEmpty())
                .map(entry -> entry.getKey().catalog());
    }

    /** Has the list asked for, unless that is under way, or was begun at that time or later. */
    void refresh(Member member, String catalog, long since) {
        Asking last = member.known().asking.get(catalog);
        if (last == null || (last.failure().isDone() && last.startedAt() < since)) {
            Asking unused = asking(member, catalog, since);
        }
    }

    /** An answer that is true of that time or later. If the list is known, it waits only for the member's timeout. */
    Answer askSince(Member member, String catalog, long time) {
        return askSince(member, catalog, time, held(member, catalog) == null ? member.patience : member.timeout);
    }

    /** @param wait counted from when the question was sent, so that callers do not each wait for one that is overdue */
    Answer askSince(Member member, String catalog, long time, Duration wait) {
        while (true) {
            Held held = held(member, catalog);
            if (held != null && held.askedAt() >= time) {
                return new Answer(held, null, false);
            }
            Asking asking = asking(member, catalog, time);
            try {
                Optional<TException> failure =
                        asking.failure().get(asking.startedAt() + wait.toNanos() - Clock.now(), TimeUnit.NANOSECONDS);
                if (failure.isPresent() || asking.startedAt() >= time) {
                    return new Answer(held(member, catalog), failure.orElse(null), false);
                }
            } catch (TimeoutException e) {
                return new Answer(held(member, catalog), member.late(), true);
            } catch (ExecutionException e) {
                throw new IllegalStateException("listing the databases of " + member + " broke down", e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return new Answer(held, new ProxyException("the call was interrupted", e), false);
            }
        }
    }

    private Asking asking(Member member, String catalog, long since) {
        Asking asking = member.known().asking.compute(catalog, (unused, last) -> {
            if (last != null && (!last.failure().isDone() || last.startedAt() >= since)) {
                return last;
            }
            long now = Clock.now();
            CompletableFuture<Optional<TException>> failure = new CompletableFuture<>();
            askers.execute(() -> {
                try {
                    failure.complete(ask(member, catalog, now));
                } catch (RuntimeException | Error e) {
                    // Nobody may be waiting, so the thread's handler must get it too.
                    failure.completeExceptionally(e);
                    throw e;
                }
            });
            return new Asking(now, failure);
        });
        // Clients choose catalogs, so those that do not exist must leave nothing behind.
        Object unused = asking.failure().thenRun(() -> {
            Held held = held(member, catalog);
            if (!catalog.equals(Target.DEFAULT_CATALOG)
                    && (held == null || held.names().findAny().isEmpty())) {
                member.known().asking.remove(catalog, asking);
            }
        });
        return asking;
    }

    private Optional<TException> ask(Member member, String catalog, long askedAt) {
        ThriftHiveMetastore.Iface metastore = context.reader(member.metastore, member.backgroundTimeout);
        KnownNames known = member.known();
        try {
            boolean unnamed = catalog.equals(Target.DEFAULT_CATALOG);
            if (unnamed) {
                // On its way, this call finds out which catalog is the default.
                Entry entry = entry(metastore.get_all_databases(), askedAt);
                known.keep(query(known.defaultCatalog), entry);
            }
            if (!unnamed || !known.defaultCatalog.equals(catalog)) {
                known.keep(query(catalog), entry(metastore.get_databases(MarkedName.format(catalog, "*")), askedAt));
            }
            return Optional.empty();
        } catch (TException e) {
            return Optional.of(e);
        } finally {
            known.slow = Clock.now() - askedAt > member.timeout.toNanos();
        }
    }

    private static Entry entry(List<String> names, long askedAt) {
        return new Entry(Rows.of(names.stream().map(name -> Rows.row(Names.canonical(name)))), askedAt);
    }

    private static Query query(String catalog) {
        return new Query(KnownNames.WD, Listed.DATABASES, catalog, KnownNames.ALL);
    }

    /** The router cannot tell a name in {@code hive} from one that has no catalog, so the server's default counts too. */
    static @Nullable Held held(Member member, String catalog) {
        KnownNames known = member.known();
        Entry named = known.entries.get(query(catalog));
        Entry unnamed = catalog.equals(Target.DEFAULT_CATALOG) && !catalog.equals(known.defaultCatalog)
                ? known.entries.get(query(known.defaultCatalog))
                : named;
        return named == null || unnamed == null
                ? null
                : new Held(
                        named.equals(unnamed) ? List.of(named.rows()) : List.of(named.rows(), unnamed.rows()),
                        Math.min(named.askedAt(), unnamed.askedAt()));
    }

    /** A question that is under way, or the last one. */
    record Asking(long startedAt, CompletableFuture<Optional<TException>> failure) {}

    /** A metastore's databases, as of that time or later. */
    record Held(List<Rows> lists, long askedAt) {
        boolean has(String ownName) {
            String row = Rows.row(ownName);
            for (Rows list : lists) {
                if (list.has(row)) {
                    return true;
                }
            }
            return false;
        }

        Stream<String> names() {
            return lists.stream().flatMap(Rows::names);
        }
    }

    /**
     * What came of asking a metastore.
     *
     * @param held after a failure, that of the last success; null if there has been none
     * @param pending whether the failure is only that the answer has not come yet
     */
    record Answer(@Nullable Held held, @Nullable TException failure, boolean pending) {
        /** Throws if the metastore has never answered. */
        boolean has(String ownName) throws TException {
            if (held == null) {
                throw failure == null ? new ProxyException("too many catalogs are being asked for") : failure;
            }
            return held.has(ownName);
        }
    }
}
