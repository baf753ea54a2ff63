package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.wire.Watchdog;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The connection pools of all metastores. A pool lasts as long as successive generations have its endpoint. */
public final class Pools {
    /** The number of open connections. Busy ones count too, so that it changes only when one opens or closes. */
    final AtomicInteger open = new AtomicInteger();

    private final List<ConnectionPool> pools = new CopyOnWriteArrayList<>();
    private final Executor background;
    private volatile int maxIdle = Integer.MAX_VALUE;

    public Pools(Executor background) {
        this.background = background;
    }

    /**
     * Registers a backend with its endpoint's pool. An endpoint that has none of its old addresses left gets a new
     * pool, which calls stuck on the old servers cannot fill.
     *
     * @param settings null for a provider
     */
    synchronized PoolHandle join(
            MetastoreEntry metastore, String endpoint, List<?> addresses, @Nullable ConnectionSettings settings) {
        ConnectionPool pool = pools.stream()
                .filter(other -> other.serves(metastore.name(), endpoint, addresses))
                .findFirst()
                .orElse(null);
        if (pool == null) {
            pool = new ConnectionPool(this, endpoint, metastore.pool().maxConnections());
            pools.add(pool);
        }
        return pool.join(metastore, addresses, settings);
    }

    /** Applies this backend's limits from now on. */
    synchronized void applyLimits(PoolHandle handle) {
        maxIdle = handle.metastore.pool().maxIdleConnections();
        handle.pool.applyLimits(handle);
        trim();
    }

    void leave(PoolHandle handle) {
        synchronized (this) {
            if (!handle.pool.leave(handle)) {
                pools.remove(handle.pool);
            }
        }
        handle.pool.closeObsolete();
    }

    /** Closes the longest idle connections, of whichever metastore, while too many are open. */
    void trim() {
        while (open.get() > maxIdle) {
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
