package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.thrift.TException;

/** Opens connections to whichever of a metastore's servers answers, and keeps to that one until it fails. */
final class Connector {
    private final MetastoreEntry metastore;
    private final List<MetastoreUris.Address> addresses;
    private final Dialer dialer;
    private final Watchdog watchdog;
    private final AtomicInteger preferred = new AtomicInteger();

    Connector(MetastoreEntry metastore, MetastoreUris uris, Dialer dialer, Watchdog watchdog) {
        this.metastore = metastore;
        addresses = uris.addresses();
        this.dialer = dialer;
        this.watchdog = watchdog;
    }

    int addressCount() {
        return addresses.size();
    }

    /** By when a step that any live server does at once must be done. */
    long quickDeadline(ByteCall call) {
        long timeout =
                metastore.pool().connectTimeout().plus(metastore.latency()).toNanos();
        return Math.min(call.route().deadline(), Watchdog.now() + timeout);
    }

    void avoid(MetastoreUris.Address failed) {
        preferred.updateAndGet(index -> addresses.get(index).equals(failed) ? (index + 1) % addresses.size() : index);
    }

    BackendConnection connect(ByteCall call) throws TException, InterruptedException {
        Map<MetastoreUris.Address, String> failures = new LinkedHashMap<>();
        int first = preferred.get();
        int attempts = addresses.size() * metastore.hive().connectRounds();
        for (int i = 0; i < attempts && Watchdog.now() < call.route().deadline(); i++) {
            if (i > 0 && i % addresses.size() == 0) {
                long left = Duration.ofNanos(call.route().deadline() - Watchdog.now())
                        .toMillis();
                Thread.sleep(Math.max(
                        0, Math.min(left, metastore.hive().connectRetryDelay().toMillis())));
            }
            MetastoreUris.Address address = addresses.get((first + i) % addresses.size());
            try {
                return connect(address, call);
            } catch (IOException | BackendConnection.Broken e) {
                failures.put(address, String.valueOf(e.getMessage()));
                avoid(address);
            }
        }
        String reasons = failures.entrySet().stream()
                .map(failure -> failure.getKey() + ": " + failure.getValue())
                .collect(Collectors.joining("; "));
        throw new MetastoreUnavailableException(
                metastore, reasons.isEmpty() ? "it did not answer in time" : reasons, null);
    }

    private BackendConnection connect(MetastoreUris.Address address, ByteCall call) throws IOException, TException {
        Dialer.Connection socket = dialer.dial(address, Duration.ofNanos(quickDeadline(call) - Watchdog.now()));
        BackendConnection connection = new BackendConnection(
                address, call.exchange().identity(), socket, metastore.hive().dialect(), watchdog);
        connection.version = metastore.pinnedVersion().orElse(null);
        try {
            new Handshake(connection, quickDeadline(call), call.exchange().scratch())
                    .begin(call.caller().groups());
            return connection;
        } catch (TException | RuntimeException | Error e) {
            connection.close();
            throw e;
        }
    }
}
