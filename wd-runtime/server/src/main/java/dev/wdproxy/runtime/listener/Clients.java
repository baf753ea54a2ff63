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

    /** Up to here an idle client keeps its thread, which is quickest. Past it, memory matters more. */
    private static final int FEW = 256;

    /** How many clients past the limit may wait to be told so. */
    private static final int WAITING_ROOM = 1000;

    private static final Duration PAUSE = Duration.ofMillis(20);

    private static final Duration LAST_WORD = Duration.ofSeconds(2);

    private final Listener.Shared shared;
    private final AtomicInteger admitted;
    private final Set<ClientConnection> all = ConcurrentHashMap.newKeySet();
    private final IdleClientSelector parking = new IdleClientSelector();
    private boolean wasFull;

    Clients(Listener.Shared shared, AtomicInteger admitted) throws IOException {
        this.shared = shared;
        this.admitted = admitted;
    }

    /** From the accepting thread only. */
    void add(SocketChannel channel) throws IOException {
        boolean isFull = admitted.get() >= shared.limits().maxConnections();
        if (isFull && !wasFull) {
            LOG.warn("Turning clients away: clients.max-connections is reached");
        }
        wasFull = isFull;
        if (isFull && all.size() - admitted.get() >= WAITING_ROOM) {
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

    boolean areMany() {
        return all.size() > FEW;
    }

    void park(SocketChannel channel, Runnable wake) throws IOException {
        parking.park(channel, wake);
    }

    void drain(Duration patience) throws IOException {
        all.forEach(ClientConnection::drain);
        if (!awaitNone(patience)) {
            LOG.warn("Cutting off {} calls that are still in flight", all.size());
            // Their clients are told first. Hive's would resend a write on a bare close.
            shared.watchdog().cutOff();
            if (!awaitNone(LAST_WORD)) {
                all.forEach(ClientConnection::close);
            }
        }
        parking.close();
    }

    private boolean awaitNone(Duration patience) {
        long deadline = Watchdog.now() + patience.toNanos();
        while (!all.isEmpty() && Watchdog.now() < deadline) {
            Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
        return all.isEmpty();
    }
}
