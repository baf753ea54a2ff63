package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a frozen server from one that is busy with long calls. Its connections look the same, and once they fill the
 * pool no call would ever open another, and so none would fail over.
 */
record StallCheck(Connector connector, ConnectionPool pool, long patienceNanos) {
    private static final Logger LOG = LoggerFactory.getLogger(StallCheck.class);

    /** Probes each server that has kept a call waiting and answered nothing meanwhile. It may take as long as a connect. */
    void run() {
        long longAgo = Watchdog.now() - patienceNanos;
        connector.connections().stream()
                .collect(Collectors.groupingBy(connection -> connection.address))
                .forEach((address, connections) -> {
                    boolean stalled = connections.stream().anyMatch(connection -> connection.waitingSince < longAgo)
                            && connections.stream().allMatch(connection -> connection.answeredAt < longAgo);
                    if (stalled && !connector.isBroken() && !connector.answers(address)) {
                        giveUp(address, connections);
                    }
                });
    }

    private void giveUp(MetastoreUris.Address silent, List<BackendConnection> connections) {
        connector.avoid(silent);
        pool.closeIdle(idle -> idle.address.equals(silent));
        // With nowhere else to go, reads keep waiting: the server may only be out of threads.
        if (connector.anotherAnswersOrBreak(silent)
                && connections.stream()
                                .filter(BackendConnection::abortIfResendable)
                                .count()
                        > 0) {
            LOG.warn("{} has stopped answering; the reads that waited for it go to another server", silent);
        }
    }
}
