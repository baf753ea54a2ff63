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
 * What the servers of one endpoint can do, and which of them to try first. A server is asked once in its life. Each
 * connection finds out which one it has reached, so this is right behind a load balancer and after an upgrade.
 */
final class KnownServers {
    /** Restarts that wd did not notice leave entries behind. */
    private static final int MOST = 64;

    final Terms terms;

    private final Map<Run, Server> servers = new ConcurrentHashMap<>();
    private final Map<MetastoreUris.Address, Server> lastAt = new ConcurrentHashMap<>();
    private final AtomicInteger preferred = new AtomicInteger();
    private volatile @Nullable Server last;

    KnownServers(Terms terms) {
        this.terms = terms;
    }

    /** The index of the address that worked last. */
    int preferred() {
        return preferred.get();
    }

    void avoid(MetastoreUris.Address failed) {
        List<MetastoreUris.Address> addresses = terms.addresses();
        preferred.updateAndGet(index -> addresses.get(index).equals(failed) ? (index + 1) % addresses.size() : index);
    }

    /** Those of the server that was used last; null if a connection has failed since. */
    @Nullable
    Abilities last() {
        Server server = last;
        return server == null ? null : server.abilities;
    }

    /** The same for one address, if its server can be recognised. */
    @Nullable
    Abilities expectedAt(MetastoreUris.Address address) {
        Server server = lastAt.get(address);
        return server == null ? null : server.abilities;
    }

    /** Those of a connection's server. The handshake is used only the first time. */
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
     * Whether what a new connection has heard shows a known server of this kind. It sends nothing, and leaves nothing to
     * be asked later: a read may be under way, whose answer would be taken for that of the next question.
     */
    boolean recognises(Handshake handshake, Abilities expected) throws TException {
        Run run = runOf(handshake);
        Server known = run == null ? null : servers.get(run);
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
        Run run = runOf(handshake);
        Server server = run == null ? null : servers.get(run);
        if (server == null) {
            server = new Server(new Inquiry(handshake, terms).run());
        }
        if (run != null) {
            if (servers.size() >= MOST) {
                servers.clear();
            }
            server = Objects.requireNonNullElse(servers.putIfAbsent(run, server), server);
            lastAt.put(connection.address, server);
        }
        connection.identifiedAs(server);
        return server;
    }

    /** Null for a server that cannot be told from another. */
    private @Nullable Run runOf(Handshake handshake) throws TException {
        String reported = String.valueOf(handshake.valueOf(Question.VERSION));
        boolean stated =
                terms.pinnedVersion().isPresent() || Inquiry.stated(reported).isPresent();
        // Where it would cost a round trip, a release is enough to go by.
        Object started = stated && !handshake.pipelines()
                ? null
                : handshake.answerTo(Question.START).value();
        return started == null && !stated ? null : new Run(handshake.connection().address, reported, started);
    }

    /** What answers there next may be another build. */
    void forget(MetastoreUris.Address address) {
        last = null;
        lastAt.remove(address);
        servers.keySet().removeIf(run -> run.address().equals(address));
    }

    private record Run(
            MetastoreUris.Address address,
            String reportedVersion,
            @Nullable Object started) {}

    /** One running server. */
    static final class Server {
        private volatile Abilities abilities;

        private Server(Abilities abilities) {
            this.abilities = abilities;
        }

        /** It has answered {@code UNKNOWN_METHOD}. */
        synchronized void lacks(Operation operation) {
            Set<Operation> missing = new HashSet<>(abilities.missing());
            missing.add(operation);
            abilities = new Abilities(abilities.version(), abilities.features(), missing, abilities.defaultCatalog());
        }
    }
}
