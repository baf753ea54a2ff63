package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a frozen server from one that is busy with long calls. Its connections look the same, and once they fill the
 * pool no call would ever open another, and so none would fail over.
 */
final class StallCheck {
    private static final Logger LOG = LoggerFactory.getLogger(StallCheck.class);
    private static final long PAUSE_NANOS = Duration.ofSeconds(1).toNanos();

    private final Connector connector;
    private final Membership member;
    private final long patienceNanos;
    private volatile long notBefore;

    StallCheck(Connector connector, Membership member, long patienceNanos) {
        this.connector = connector;
        this.member = member;
        this.patienceNanos = patienceNanos;
    }

    /** Whether it is time to {@link #run}, in which case it will not be again until that has ended. */
    boolean claimTurn() {
        long now = Watchdog.now();
        boolean due = now >= notBefore
                && member.pool.connections.stream()
                        .anyMatch(connection -> connection.waitingSince < now - patienceNanos);
        if (due) {
            notBefore = Watchdog.NEVER;
        }
        return due;
    }

    void endTurn() {
        notBefore = Watchdog.now() + PAUSE_NANOS;
    }

    /** Probes each server that has kept a call waiting and answered nothing meanwhile. It may take as long as a connect. */
    void run() {
        long longAgo = Watchdog.now() - patienceNanos;
        try {
            member.pool.connections.stream()
                    .filter(connection -> member.addresses.contains(connection.address))
                    .collect(Collectors.groupingBy(connection -> connection.address))
                    .forEach((address, connections) -> {
                        boolean stalled = connections.stream().anyMatch(connection -> connection.waitingSince < longAgo)
                                && connections.stream().allMatch(connection -> connection.answeredAt < longAgo);
                        if (stalled && !connector.isBroken() && !connector.answers(address)) {
                            giveUp(address, connections);
                        }
                    });
        } finally {
            endTurn();
        }
    }

    private void giveUp(MetastoreUris.Address silent, List<BackendConnection> connections) {
        connector.servers.avoid(silent);
        member.pool.closeIdle(idle -> idle.address.equals(silent));
        // With nowhere else to go, reads keep waiting: the server may only be out of threads.
        if (connector.anotherAnswersOrBreak(silent)
                && connections.stream()
                                .filter(BackendConnection::abortIfHarmless)
                                .count()
                        > 0) {
            LOG.warn("{} has stopped answering; the reads that waited for it go to another server", silent);
        }
    }
}
