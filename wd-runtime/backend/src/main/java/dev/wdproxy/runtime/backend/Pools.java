package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.wire.Watchdog;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The pools of all metastores. Each lasts for as long as one generation after another has its endpoint. */
public final class Pools {
    /** Busy ones too, so that it changes only as a connection opens or closes. */
    final AtomicInteger open = new AtomicInteger();

    private final List<ConnectionPool> pools = new CopyOnWriteArrayList<>();
    private final Executor background;
    private volatile int mostIdle = Integer.MAX_VALUE;

    public Pools(Executor background) {
        this.background = background;
    }

    /**
     * An endpoint that has moved to other servers altogether gets a new pool, which calls stuck on the old ones cannot fill.
     *
     * @param terms null for a provider
     */
    synchronized Membership join(MetastoreEntry metastore, String endpoint, List<?> addresses, @Nullable Terms terms) {
        ConnectionPool pool = pools.stream()
                .filter(other -> other.serves(metastore.name(), endpoint, addresses))
                .findFirst()
                .orElse(null);
        if (pool == null) {
            pool = new ConnectionPool(this, endpoint, metastore.pool().maxConnections());
            pools.add(pool);
        }
        return pool.join(metastore, addresses, terms);
    }

    /** From now on this member's limits hold. */
    synchronized void prevail(Membership member) {
        mostIdle = member.metastore.pool().maxIdleConnections();
        member.pool.prevail(member);
        trim();
    }

    void leave(Membership member) {
        synchronized (this) {
            if (!member.pool.leave(member)) {
                pools.remove(member.pool);
            }
        }
        member.pool.closeUnwanted();
    }

    /** Closes the longest idle connections, of whichever metastore, while too many are open. */
    void trim() {
        while (open.get() > mostIdle) {
            ConnectionPool stalest = null;
            long since = Watchdog.NEVER;
            for (ConnectionPool pool : pools) {
                long idleSince = pool.idleSince();
                if (idleSince < since) {
                    since = idleSince;
                    stalest = pool;
                }
            }
            if (stalest == null) {
                return;
            }
            stalest.closeIdleSince(since);
        }
    }

    /** Closing can block in a tunnel, and must not hold up work for another metastore. */
    void closeInBackground(List<BackendConnection> connections) {
        if (!connections.isEmpty()) {
            Runnable close = () -> connections.forEach(BackendConnection::close);
            try {
                background.execute(close);
            } catch (RejectedExecutionException noThread) {
                close.run();
            }
        }
    }
}
