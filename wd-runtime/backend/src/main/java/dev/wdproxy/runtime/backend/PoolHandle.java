package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.ProxyException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One backend's handle on a pool. During a reload, the backends of two generations have handles on the same pool. */
final class PoolHandle {
    final ConnectionPool pool;
    final MetastoreEntry metastore;
    final List<?> addresses;

    /**
     * Shared by handles with the same connection settings, so it also identifies their connections. Null for a
     * provider.
     */
    final @Nullable KnownServers servers;

    private final long waitTimeout;

    PoolHandle(ConnectionPool pool, MetastoreEntry metastore, List<?> addresses, @Nullable KnownServers servers) {
        this.pool = pool;
        this.metastore = metastore;
        this.addresses = addresses;
        this.servers = servers;
        waitTimeout = metastore.pool().waitTimeout().toNanos();
    }

    /** Acquires a permit for a call, together with an idle connection if one matches. */
    ConnectionPool.Lease lease(ByteCall call, long now, boolean mayWait) throws ProxyException {
        long deadline = mayWait ? Math.min(call.destination().deadline(), now + waitTimeout) : Watchdog.now();
        try {
            return pool.acquire(call.exchange(), servers, now, deadline);
        } catch (TimeoutException e) {
            throw new MetastoreUnavailableException(metastore, pool.exhaustedMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProxyException("the call was interrupted", e);
        }
    }
}
