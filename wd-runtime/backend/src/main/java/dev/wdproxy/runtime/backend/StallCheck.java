package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Probes a slow server to tell whether it is frozen or busy with long calls. The connections look the same in both
 * cases, and once they fill the pool no call would open a new one, so none would fail over.
 */
final class StallCheck {
    private static final Logger LOG = LoggerFactory.getLogger(StallCheck.class);
    private static final long INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

    private final Connector connector;
    private final PoolHandle handle;
    private final long stallTimeoutNanos;
    private volatile long notBefore;

    StallCheck(Connector connector, PoolHandle handle, long stallTimeoutNanos) {
        this.connector = connector;
        this.handle = handle;
        this.stallTimeoutNanos = stallTimeoutNanos;
    }

    /** Returns true if {@link #run} is due. It is then not due again until that run, or {@link #finish}, ends. */
    boolean tryStart() {
        long now = Watchdog.now();
        boolean due = now >= notBefore
                && handle.pool.connections.stream()
                        .anyMatch(connection -> connection.waitingSince < now - stallTimeoutNanos);
        if (due) {
            notBefore = Watchdog.NEVER;
        }
        return due;
    }

    void finish() {
        notBefore = Watchdog.now() + INTERVAL_NANOS;
    }

    /**
     * Probes each server that has kept a call waiting and answered nothing meanwhile. May block as long as a connect.
     */
    void run() {
        long cutoff = Watchdog.now() - stallTimeoutNanos;
        try {
            handle.pool.connections.stream()
                    .filter(connection -> handle.addresses.contains(connection.address))
                    .collect(Collectors.groupingBy(connection -> connection.address))
                    .forEach((address, connections) -> {
                        boolean unresponsive =
                                connections.stream().anyMatch(connection -> connection.waitingSince < cutoff)
                                        && connections.stream().allMatch(connection -> connection.lastUsedAt < cutoff);
                        if (unresponsive && !connector.isBreakerOpen() && !connector.probe(address)) {
                            failOver(address, connections);
                        }
                    });
        } finally {
            finish();
        }
    }

    private void failOver(MetastoreUris.Address stalled, List<BackendConnection> connections) {
        connector.servers.failOverFrom(stalled);
        handle.pool.closeIdle(idle -> idle.address.equals(stalled));
        // With no other server to fail over to, reads keep waiting: the server may only be out of threads.
        if (connector.probeOthersOrOpenBreaker(stalled)
                && connections.stream()
                                .filter(BackendConnection::abortIfRetryableOrAbandoned)
                                .count()
                        > 0) {
            LOG.warn("{} has stopped answering; the reads that waited for it go to another server", stalled);
        }
    }
}
