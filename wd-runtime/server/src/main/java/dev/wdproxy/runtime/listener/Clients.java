package dev.wdproxy.runtime.listener;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.wire.Watchdog;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open connections, and the limit on them. */
final class Clients {
    private static final Logger LOG = LoggerFactory.getLogger(Clients.class);

    /** Up to this many clients, an idle one keeps its thread, which is fastest. Above it, they are parked to save memory. */
    private static final int MAX_CLIENTS_WITH_OWN_THREAD = 256;

    /** How many clients over the limit may wait for their error reply. Further ones are disconnected at once. */
    private static final int MAX_PENDING_REFUSALS = 1000;

    private static final Duration POLL_INTERVAL = Duration.ofMillis(20);

    private static final Duration ERROR_REPLY_TIMEOUT = Duration.ofSeconds(2);

    private final Listener.Shared shared;
    private final AtomicInteger admitted;
    private final Set<ClientConnection> all = ConcurrentHashMap.newKeySet();
    private final IdleClientSelector idleClients = new IdleClientSelector();
    private boolean wasFull;

    Clients(Listener.Shared shared, AtomicInteger admitted) throws IOException {
        this.shared = shared;
        this.admitted = admitted;
    }

    /** Called only by the thread that accepts connections. */
    void add(SocketChannel channel) throws IOException {
        boolean isFull = admitted.get() >= shared.limits().maxConnections();
        if (isFull && !wasFull) {
            LOG.warn("Turning clients away: clients.max-connections is reached");
        }
        wasFull = isFull;
        if (isFull && all.size() - admitted.get() >= MAX_PENDING_REFUSALS) {
            channel.close();
            return;
        }
        ClientConnection client;
        try {
            client = new ClientConnection(channel, shared, this, !isFull);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
        all.add(client);
        admitted.addAndGet(isFull ? 0 : 1);
        client.start();
    }

    void remove(ClientConnection client) {
        if (all.remove(client) && client.isAdmitted()) {
            admitted.decrementAndGet();
        }
    }

    boolean shouldParkIdle() {
        return all.size() > MAX_CLIENTS_WITH_OWN_THREAD;
    }

    void park(SocketChannel channel, Runnable wake) throws IOException {
        idleClients.park(channel, wake);
    }

    void drain(Duration timeout) throws IOException {
        all.forEach(ClientConnection::drain);
        if (!awaitAllClosed(timeout)) {
            LOG.warn("Cutting off {} calls that are still in flight", all.size());
            // Fail the calls first: Hive's client resends a write if the connection closes without a reply.
            shared.watchdog().closeAllBusy();
            if (!awaitAllClosed(ERROR_REPLY_TIMEOUT)) {
                all.forEach(ClientConnection::close);
            }
        }
        idleClients.close();
    }

    private boolean awaitAllClosed(Duration timeout) {
        long deadline = Watchdog.now() + timeout.toNanos();
        while (!all.isEmpty() && Watchdog.now() < deadline) {
            Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
        }
        return all.isEmpty();
    }
}
