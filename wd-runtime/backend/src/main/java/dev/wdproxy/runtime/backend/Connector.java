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

/** Opens connections to whichever of a metastore's servers answers, and keeps to that one until it fails. */
final class Connector {
    private static final Logger LOG = LoggerFactory.getLogger(Connector.class);
    private static final Duration SLOW = Duration.ofSeconds(1);

    final KnownServers servers;

    private final MetastoreEntry metastore;
    private final List<MetastoreUris.Address> addresses;
    private final Set<BackendConnection> connections;
    private final Watchdog watchdog;
    private final SpillSpace spill;
    private final String suffix;
    private final CircuitBreaker breaker;
    private final AtomicBoolean down = new AtomicBoolean();

    Connector(Membership member, String endpoint, Watchdog watchdog, SpillSpace spill, Executor background) {
        metastore = member.metastore;
        servers = Objects.requireNonNull(member.servers);
        addresses = servers.terms.addresses();
        connections = member.pool.connections;
        this.watchdog = watchdog;
        this.spill = spill;
        suffix = endpoint.equals(Endpoint.MAIN) ? "" : " (its " + endpoint + " endpoint)";
        Duration slow = Collections.min(List.of(SLOW, metastore.pool().connectTimeout()));
        breaker = new CircuitBreaker(slow, background, this::anyAnswers);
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

    /** @param offersCall whether the call itself may be sent, if it is a read */
    BackendConnection connect(ByteCall call, boolean offersCall) throws TException, InterruptedException {
        if (isBroken()) {
            throw brokenFailure();
        }

        try {
            return connectToAny(call, offersCall);
        } catch (MetastoreUnavailableException e) {
            if (down.compareAndSet(false, true)) {
                LOG.warn("{}{}", e.getMessage(), suffix);
            }

            throw e;
        }
    }

    boolean isBroken() {
        return breaker.isOpen();
    }

    MetastoreUnavailableException brokenFailure() {
        return new MetastoreUnavailableException(metastore, "it has stopped answering; wd keeps trying it", null);
    }

    /** Tries one server with a connection of its own, beyond the pool's cap. */
    boolean answers(MetastoreUris.Address address) {
        try (Scratch scratch = new Scratch(spill)) {
            Exchange exchange = new Exchange(new Session(Caller.INTERNAL), scratch);
            connect(address, ByteCall.of(new FacebookService.getVersion_args(), exchange), false)
                    .close();
            return true;
        } catch (BackendConnection.TurnedAway e) {
            return true;
        } catch (IOException | TException e) {
            return false;
        }
    }

    /** Starts where a call would: those that opened the breaker may have had time for only one server. */
    private boolean anyAnswers() {
        int first = servers.preferred();
        for (int i = 0; i < addresses.size(); i++) {
            MetastoreUris.Address address = addresses.get((first + i) % addresses.size());
            if (answers(address)) {
                return true;
            }
            servers.avoid(address);
        }
        return false;
    }

    /** Opens the breaker if no server but the silent one is left to try. */
    boolean anotherAnswersOrBreak(MetastoreUris.Address silent) {
        boolean answers = addresses.stream().anyMatch(other -> !other.equals(silent) && answers(other));
        if (!answers) {
            down.set(true);
            breaker.open();
            LOG.warn("{}{}", brokenFailure().getMessage(), suffix);
        }
        return answers;
    }

    void stop() {
        breaker.stop();
    }

    private BackendConnection connectToAny(ByteCall call, boolean offersCall) throws TException, InterruptedException {
        Map<MetastoreUris.Address, String> failures = new LinkedHashMap<>();
        int first = servers.preferred();
        long longest = 0;
        int attempts = addresses.size() * metastore.hive().connectRounds();
        for (int i = 0; i < attempts && Watchdog.now() < call.route().deadline(); i++) {
            if (i > 0 && i % addresses.size() == 0) {
                long left = Duration.ofNanos(call.route().deadline() - Watchdog.now())
                        .toMillis();
                Thread.sleep(Math.max(
                        0, Math.min(left, metastore.hive().connectRetryDelay().toMillis())));
            }
            MetastoreUris.Address address = addresses.get((first + i) % addresses.size());
            long start = Watchdog.now();
            try {
                return connect(address, call, offersCall);
            } catch (IOException | BackendConnection.Broken e) {
                failures.put(address, Transports.reasonOf(e));
                longest = Math.max(longest, Watchdog.now() - start);
                servers.avoid(address);
            }
        }
        breaker.failed(longest);
        String reasons = failures.entrySet().stream()
                .map(failure -> failure.getKey() + ": " + failure.getValue())
                .collect(Collectors.joining("; "));
        throw new MetastoreUnavailableException(
                metastore, reasons.isEmpty() ? "it did not answer in time" : reasons, null);
    }

    private BackendConnection connect(MetastoreUris.Address address, ByteCall call, boolean offersCall)
            throws IOException, TException {
        BackendConnection connection = open(address, call, offersCall, servers.expectedAt(address));
        while (connection == null) {
            connection = open(address, call, offersCall, null);
        }
        connections.add(connection);
        breaker.connected();
        if (down.compareAndSet(true, false)) {
            LOG.info("Metastore '{}' answers again, at {}", metastore.name(), address);
        }
        return connection;
    }

    /** Null if it reached another server than the expected one. */
    private @Nullable BackendConnection open(
            MetastoreUris.Address address, ByteCall call, boolean offersCall, @Nullable Abilities expected)
            throws IOException, TException {
        Sockets sockets = new Sockets();
        Dialer.Connection top =
                servers.terms.layers().open(sockets, address, quickDeadline(call), call.caller(), watchdog);
        BackendConnection connection = new BackendConnection(
                address, call.exchange().identity(), servers, sockets, top, watchdog, connections::remove);
        boolean ready = false;
        try {
            ready = new Handshake(
                            connection, quickDeadline(call), call.exchange().scratch())
                    .begin(call, offersCall, expected);
            return ready ? connection : null;
        } finally {
            if (!ready) {
                connection.close();
            }
        }
    }
}
