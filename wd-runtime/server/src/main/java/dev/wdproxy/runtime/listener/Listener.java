package dev.wdproxy.runtime.listener;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.wdproxy.runtime.config.HiveProperties;
import dev.wdproxy.runtime.config.Port;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.lifecycle.Part;
import dev.wdproxy.runtime.status.ProcessStatus;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.runtime.wire.Dialect;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.runtime.wire.Watchdog;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Thrift port. */
public final class Listener implements Part {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final int BACKLOG = 4096;
    private static final Duration ACCEPT_RETRY_DELAY = Duration.ofMillis(100);

    private final ServerSettings settings;
    private final Shared shared;
    private final AtomicInteger connections;
    private volatile @Nullable Open open;

    @Inject
    Listener(
            ServerSettings settings,
            HiveProperties hive,
            Dispatcher dispatcher,
            Generations generations,
            Scheduler scheduler,
            SpillSpace spill,
            ProcessStatus status) {
        this.settings = settings;
        shared = new Shared(
                dispatcher, generations, hive, settings.clients(), spill, scheduler.watchdog(), scheduler.workers());
        connections = status.clientConnections();
    }

    @Override
    public void start() {
        InetSocketAddress address = settings.port().on(settings.bindAddress());
        try {
            ServerSocketChannel port = bind(address);
            Clients clients = new Clients(shared, connections);
            Thread acceptor = new Thread(() -> acceptUntilClosed(port, clients), "wd-listener");
            open = new Open(port, clients, acceptor);
            acceptor.start();
        } catch (IOException e) {
            throw Port.cannotListen("port", address, e);
        }
    }

    /** The address of the port, once it has started. */
    public InetSocketAddress address() {
        return new InetSocketAddress(
                settings.port().on(settings.bindAddress()).getAddress(),
                requireNonNull(open).port().socket().getLocalPort());
    }

    private static ServerSocketChannel bind(InetSocketAddress address) throws IOException {
        ServerSocketChannel port = ServerSocketChannel.open();
        try {
            port.socket().setReuseAddress(true);
            port.socket().bind(address, BACKLOG);
            return port;
        } catch (IOException e) {
            port.close();
            throw e;
        }
    }

    private static void acceptUntilClosed(ServerSocketChannel port, Clients clients) {
        while (port.isOpen()) {
            try {
                clients.add(port.accept());
            } catch (IOException e) {
                // Usually out of file descriptors, which are freed as clients disconnect.
                if (port.isOpen()) {
                    LOG.warn("Could not accept a client: {}", e.getMessage());
                    Uninterruptibles.sleepUninterruptibly(ACCEPT_RETRY_DELAY);
                }
            }
        }
    }

    /** Closes the port, and each connection once its call in flight has ended. */
    @Override
    public void drain(Duration timeout) {
        Open current = open;
        if (current != null) {
            try {
                current.port().close();
                Uninterruptibles.joinUninterruptibly(current.acceptor());
                current.clients().drain(timeout);
            } catch (IOException e) {
                LOG.warn("Could not close the Thrift port", e);
            }
        }
    }

    private record Open(ServerSocketChannel port, Clients clients, Thread acceptor) {}

    /** What every connection needs. */
    record Shared(
            Dispatcher dispatcher,
            Generations generations,
            HiveProperties hive,
            ServerSettings.Clients limits,
            SpillSpace spill,
            Watchdog watchdog,
            ExecutorService workers) {

        Dialect dialect() {
            return new Dialect(hive.framed(), hive.compact());
        }
    }
}
