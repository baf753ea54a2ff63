package dev.wdproxy.runtime.listener;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.config.HiveProperties;
import dev.wdproxy.runtime.config.Port;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.plugin.Services;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.runtime.wire.Watchdog;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Accepts clients, and at the end lets their calls in flight finish. */
public final class Listener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final int BACKLOG = 4096;
    private static final Duration PAUSE = Duration.ofMillis(20);

    private final ServerSettings settings;
    private final Shared shared;
    private final ExecutorService workers;
    private final AtomicInteger connections;
    private final Set<ClientConnection> clients = ConcurrentHashMap.newKeySet();
    private volatile @Nullable ServerSocket port;
    private @Nullable Thread acceptor;

    @Inject
    Listener(ServerSettings settings, HiveProperties hive, Dispatcher dispatcher, Services services) {
        this.settings = settings;
        shared = new Shared(dispatcher, hive, settings.clients(), services.spill(), services.watchdog());
        workers = services.workers();
        connections = services.clientConnections();
    }

    /** Returns the address that it listens on. */
    public synchronized InetSocketAddress start() {
        InetSocketAddress address = settings.port().on(settings.bindAddress());
        try {
            ServerSocket socket = new ServerSocket();
            port = socket;
            socket.setReuseAddress(true);
            socket.bind(address, BACKLOG);
            acceptor = new Thread(() -> acceptUntilClosed(socket), "wd-listener");
            acceptor.start();
            return new InetSocketAddress(address.getAddress(), socket.getLocalPort());
        } catch (IOException e) {
            throw Port.cannotListen("port", address, e);
        }
    }

    private void acceptUntilClosed(ServerSocket socket) {
        while (!socket.isClosed()) {
            try {
                admit(socket.accept());
            } catch (IOException | OutOfMemoryError e) {
                // Out of descriptors or threads. Both come back as clients leave.
                if (!socket.isClosed()) {
                    LOG.warn("Could not accept a client: {}", e.getMessage());
                    Uninterruptibles.sleepUninterruptibly(PAUSE);
                }
            }
        }
    }

    private void admit(Socket socket) throws IOException {
        if (clients.size() >= settings.clients().maxConnections()) {
            LOG.warn("Turned away {}: clients.max-connections is reached", socket.getRemoteSocketAddress());
            socket.close();
            return;
        }
        ClientConnection client = new ClientConnection(socket, shared);
        clients.add(client);
        connections.incrementAndGet();
        try {
            workers.execute(() -> {
                try {
                    client.serve();
                } finally {
                    forget(client);
                }
            });
        } catch (OutOfMemoryError noThread) {
            forget(client);
            client.close();
            throw noThread;
        }
    }

    public boolean isAccepting() {
        ServerSocket socket = port;
        return socket != null && socket.isBound() && !socket.isClosed();
    }

    private void forget(ClientConnection client) {
        connections.decrementAndGet();
        clients.remove(client);
    }

    @Override
    public synchronized void close() {
        try {
            if (port != null) {
                port.close();
            }
        } catch (IOException e) {
            LOG.warn("Could not close the Thrift port", e);
        }
        if (acceptor != null) {
            Uninterruptibles.joinUninterruptibly(acceptor);
        }
        clients.forEach(ClientConnection::drain);
        long deadline = Watchdog.now()
                + Duration.ofSeconds(settings.thriftServerStopTimeoutValInSeconds())
                        .toNanos();
        while (!clients.isEmpty() && Watchdog.now() < deadline) {
            Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
        if (!clients.isEmpty()) {
            LOG.warn("Cutting off {} calls that are still in flight", clients.size());
            clients.forEach(ClientConnection::close);
        }
    }

    /** What every connection needs. */
    record Shared(
            Dispatcher dispatcher,
            HiveProperties hive,
            ServerSettings.Clients limits,
            SpillSpace spill,
            Watchdog watchdog) {}
}
