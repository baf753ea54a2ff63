package dev.wdproxy.runtime.backend;

import com.facebook.fb303.FacebookService;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Exchange;
import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.runtime.wire.Transports;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens connections to the first of a metastore's servers that answers, and prefers that server until it fails. */
final class Connector {
    private static final Logger LOG = LoggerFactory.getLogger(Connector.class);
    private static final Duration SLOW_FAILURE = Duration.ofSeconds(1);

    final KnownServers servers;

    private final MetastoreEntry metastore;
    private final List<MetastoreUris.Address> addresses;
    private final Set<BackendConnection> connections;
    private final Watchdog watchdog;
    private final SpillSpace spill;
    private final String logSuffix;
    private final CircuitBreaker breaker;
    private final AtomicBoolean down = new AtomicBoolean();

    Connector(PoolHandle handle, String endpoint, Watchdog watchdog, SpillSpace spill, Executor background) {
        metastore = handle.metastore;
        servers = Objects.requireNonNull(handle.servers);
        addresses = servers.settings.addresses();
        connections = handle.pool.connections;
        this.watchdog = watchdog;
        this.spill = spill;
        logSuffix = endpoint.equals(Endpoint.MAIN) ? "" : " (its " + endpoint + " endpoint)";
        Duration slow = Collections.min(List.of(SLOW_FAILURE, metastore.pool().connectTimeout()));
        breaker = new CircuitBreaker(slow, background, this::probeAll);
    }

    int addressCount() {
        return addresses.size();
    }

    /** The deadline for a step that any healthy server does at once, such as connecting or the handshake. */
    long connectDeadline(ByteCall call) {
        long timeout =
                metastore.pool().connectTimeout().plus(metastore.latency()).toNanos();
        return Math.min(call.destination().deadline(), Watchdog.now() + timeout);
    }

    /**
     * Opens a connection, failing over between the addresses.
     *
     * @param mayPipelineCall true if the call, if it is a read, may be sent together with the handshake
     */
    BackendConnection connect(ByteCall call, boolean mayPipelineCall) throws TException, InterruptedException {
        if (isBreakerOpen()) {
            throw breakerOpenFailure();
        }

        try {
            return connectToAny(call, mayPipelineCall);
        } catch (MetastoreUnavailableException e) {
            if (down.compareAndSet(false, true)) {
                LOG.warn("{}{}", e.getMessage(), logSuffix);
            }

            throw e;
        }
    }

    boolean isBreakerOpen() {
        return breaker.isOpen();
    }

    MetastoreUnavailableException breakerOpenFailure() {
        return new MetastoreUnavailableException(metastore, "it has stopped answering; wd keeps trying it", null);
    }

    /** Probes one server on a new connection, which does not count against the pool's cap. */
    boolean probe(MetastoreUris.Address address) {
        try (Scratch scratch = new Scratch(spill)) {
            Exchange exchange = new Exchange(new Session(Caller.INTERNAL), scratch);
            connect(address, ByteCall.of(new FacebookService.getVersion_args(), exchange), false)
                    .close();
            return true;
        } catch (BackendConnection.RejectedException e) {
            return true;
        } catch (IOException | TException e) {
            return false;
        }
    }

    /** Probes the servers, the preferred one first: the calls that opened the breaker may have timed out after one. */
    private boolean probeAll() {
        int first = servers.preferred();
        for (int i = 0; i < addresses.size(); i++) {
            MetastoreUris.Address address = addresses.get((first + i) % addresses.size());
            if (probe(address)) {
                return true;
            }
            servers.failOverFrom(address);
        }
        return false;
    }

    /** Returns true if a server other than the stalled one answers a probe; otherwise opens the breaker. */
    boolean probeOthersOrOpenBreaker(MetastoreUris.Address stalled) {
        boolean reachable = addresses.stream().anyMatch(other -> !other.equals(stalled) && probe(other));
        if (!reachable) {
            down.set(true);
            breaker.open();
            LOG.warn("{}{}", breakerOpenFailure().getMessage(), logSuffix);
        }
        return reachable;
    }

    void stop() {
        breaker.stop();
    }

    private BackendConnection connectToAny(ByteCall call, boolean mayPipelineCall)
            throws TException, InterruptedException {
        Map<MetastoreUris.Address, String> failures = new LinkedHashMap<>();
        int first = servers.preferred();
        long longest = 0;
        int attempts = addresses.size() * metastore.hive().connectRounds();
        for (int i = 0; i < attempts && Watchdog.now() < call.destination().deadline(); i++) {
            if (i > 0 && i % addresses.size() == 0) {
                long left = Duration.ofNanos(call.destination().deadline() - Watchdog.now())
                        .toMillis();
                Thread.sleep(Math.max(
                        0, Math.min(left, metastore.hive().connectRetryDelay().toMillis())));
            }
            MetastoreUris.Address address = addresses.get((first + i) % addresses.size());
            long start = Watchdog.now();
            try {
                return connect(address, call, mayPipelineCall);
            } catch (IOException | BackendConnection.FailedException e) {
                failures.put(address, Transports.reasonOf(e));
                longest = Math.max(longest, Watchdog.now() - start);
                servers.failOverFrom(address);
            }
        }
        breaker.failed(longest);
        String reasons = failures.entrySet().stream()
                .map(failure -> failure.getKey() + ": " + failure.getValue())
                .collect(Collectors.joining("; "));
        throw new MetastoreUnavailableException(
                metastore, reasons.isEmpty() ? "it did not answer in time" : reasons, null);
    }

    private BackendConnection connect(MetastoreUris.Address address, ByteCall call, boolean mayPipelineCall)
            throws IOException, TException {
        BackendConnection connection = open(address, call, mayPipelineCall, servers.expectedAt(address));
        while (connection == null) {
            connection = open(address, call, mayPipelineCall, null);
        }
        connections.add(connection);
        breaker.connected();
        if (down.compareAndSet(true, false)) {
            LOG.info("Metastore '{}' answers again, at {}", metastore.name(), address);
        }
        return connection;
    }

    /**
     * Connects and runs the handshake. Returns null if the server is not the expected one, and the caller must retry.
     */
    private @Nullable BackendConnection open(
            MetastoreUris.Address address, ByteCall call, boolean mayPipelineCall, @Nullable Abilities expected)
            throws IOException, TException {
        Sockets sockets = new Sockets();
        Dialer.Connection streams =
                servers.settings.layers().open(sockets, address, connectDeadline(call), call.caller(), watchdog);
        BackendConnection connection = new BackendConnection(
                address, call.exchange().identity(), servers, sockets, streams, watchdog, connections::remove);
        boolean ready = false;
        try {
            ready = new Handshake(
                            connection, connectDeadline(call), call.exchange().scratch())
                    .begin(call, mayPipelineCall, expected);
            return ready ? connection : null;
        } finally {
            if (!ready) {
                connection.close();
            }
        }
    }
}
