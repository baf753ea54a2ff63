package dev.wdproxy.runtime.backend;

import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.operation.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Caches the abilities of one endpoint's servers, and tracks which address to try first. Each server process is probed
 * once. Each connection identifies the process that it has reached, so the cache stays correct behind a load balancer
 * and after an upgrade.
 */
final class KnownServers {
    /** Bounds the cache, because a restart that wd does not notice leaves a stale entry. */
    private static final int MAX_SERVERS = 64;

    final ConnectionSettings settings;

    private final Map<ServerId, Server> servers = new ConcurrentHashMap<>();
    private final Map<MetastoreUris.Address, Server> lastAt = new ConcurrentHashMap<>();
    private final AtomicInteger preferred = new AtomicInteger();
    private volatile @Nullable Server last;

    KnownServers(ConnectionSettings settings) {
        this.settings = settings;
    }

    /** The index of the address to try first. */
    int preferred() {
        return preferred.get();
    }

    void failOverFrom(MetastoreUris.Address failed) {
        List<MetastoreUris.Address> addresses = settings.addresses();
        preferred.updateAndGet(index -> addresses.get(index).equals(failed) ? (index + 1) % addresses.size() : index);
    }

    /** The abilities of the server that was used last; null if a connection has failed since. */
    @Nullable
    Abilities last() {
        Server server = last;
        return server == null ? null : server.abilities;
    }

    /**
     * The abilities of the server last seen at an address; null if none was identified there, or it has failed since.
     */
    @Nullable
    Abilities expectedAt(MetastoreUris.Address address) {
        Server server = lastAt.get(address);
        return server == null ? null : server.abilities;
    }

    /** The abilities of a connection's server. Only the first call for a connection uses the handshake. */
    Abilities of(BackendConnection connection, Supplier<Handshake> handshake) throws TException {
        Server server = connection.server;
        if (server == null) {
            server = identify(handshake.get());
        }
        if (server != last) {
            last = server;
        }
        return server.abilities;
    }

    /**
     * True if a new connection's handshake results identify a known server with the expected abilities. Sends nothing,
     * now or later: a pipelined read may be under way, and its reply would be mistaken for that of the next probe.
     */
    boolean isKnownServer(Handshake handshake, Abilities expected) throws TException {
        ServerId id = idOf(handshake);
        Server known = id == null ? null : servers.get(id);
        if (known == null) {
            return false;
        }
        handshake.connection().identifiedAs(known);
        Abilities found = known.abilities;
        return found.version() == expected.version()
                && found.features().equals(expected.features())
                && found.defaultCatalog().equals(expected.defaultCatalog());
    }

    private Server identify(Handshake handshake) throws TException {
        BackendConnection connection = handshake.connection();
        ServerId id = idOf(handshake);
        Server server = id == null ? null : servers.get(id);
        if (server == null) {
            server = new Server(new FeatureDetector(handshake, settings).detect());
        }
        if (id != null) {
            if (servers.size() >= MAX_SERVERS) {
                servers.clear();
            }
            server = Objects.requireNonNullElse(servers.putIfAbsent(id, server), server);
            lastAt.put(connection.address, server);
        }
        connection.identifiedAs(server);
        return server;
    }

    /** Identifies the server process. Null if the server reports too little to be told from another. */
    private @Nullable ServerId idOf(Handshake handshake) throws TException {
        String reported = String.valueOf(handshake.valueOf(HandshakeCall.VERSION));
        boolean releaseKnown = settings.pinnedVersion().isPresent()
                || FeatureDetector.parseVersion(reported).isPresent();
        // Without pipelining the start time costs a round trip, so a known release is enough.
        Object startTime = releaseKnown && !handshake.allowsPipelining()
                ? null
                : handshake.resultOf(HandshakeCall.ALIVE_SINCE).value();
        return startTime == null && !releaseKnown
                ? null
                : new ServerId(handshake.connection().address, reported, startTime);
    }

    /** Evicts the servers at an address after a failure, because another version may answer there next. */
    void forget(MetastoreUris.Address address) {
        last = null;
        lastAt.remove(address);
        servers.keySet().removeIf(id -> id.address().equals(address));
    }

    private record ServerId(
            MetastoreUris.Address address,
            String reportedVersion,
            @Nullable Object startTime) {}

    /** One running server. */
    static final class Server {
        private volatile Abilities abilities;

        private Server(Abilities abilities) {
            this.abilities = abilities;
        }

        /** Records that the server answered {@code UNKNOWN_METHOD} to an operation. */
        synchronized void markMissing(Operation operation) {
            Set<Operation> missing = new HashSet<>(abilities.missing());
            missing.add(operation);
            abilities = new Abilities(abilities.version(), abilities.features(), missing, abilities.defaultCatalog());
        }
    }
}
