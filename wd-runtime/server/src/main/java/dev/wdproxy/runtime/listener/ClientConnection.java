package dev.wdproxy.runtime.listener;

import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.ThriftStream;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Rejection;
import dev.wdproxy.spi.connect.ClientLayer;
import dev.wdproxy.spi.naming.Names;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocolException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client, from accept to close. It holds a thread during a call, and between calls unless it is parked. */
final class ClientConnection {
    private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);

    private static final long REFUSAL_TIMEOUT_NANOS = Duration.ofSeconds(5).toNanos();

    private final SocketChannel channel;
    private final Socket socket;
    private final Listener.Shared shared;
    private final Clients clients;
    private final boolean admitted;
    private final Watchdog.Watch watch;
    private final ClientHandshake handshake;
    private final CallServer calls;
    private final AtomicReference<State> state = new AtomicReference<>(State.IDLE);

    private volatile boolean needsHandshake;

    ClientConnection(SocketChannel channel, Listener.Shared shared, Clients clients, boolean admitted)
            throws IOException {
        this.channel = channel;
        socket = channel.socket();
        this.shared = shared;
        this.clients = clients;
        this.admitted = admitted;
        handshake = new ClientHandshake(socket, shared.generations());
        needsHandshake = handshake.hasLayers();
        watch = shared.watchdog().watch(this::expire);
        calls = new CallServer(socket, handshake, new DisconnectDetector(handshake.socket()), watch, shared);
    }

    void start() {
        try {
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(shared.hive().keepAlive());
            if (!admitted) {
                watch.until(Watchdog.now() + REFUSAL_TIMEOUT_NANOS);
            } else if (needsHandshake) {
                watch.until(Watchdog.now() + shared.limits().handshakeTimeout().toNanos());
            }
            if (clients.shouldParkIdle()) {
                clients.park(channel, this::wake);
            } else {
                wake();
            }
        } catch (IOException e) {
            LOG.debug("A client disconnected before it was set up", e);
            close();
        }
    }

    private void wake() {
        try {
            shared.workers().execute(this::serve);
        } catch (RejectedExecutionException noThread) {
            LOG.warn("Closed the connection from {}: no thread can be started for it", socket.getRemoteSocketAddress());
            close();
        }
    }

    private void serve() {
        boolean parked = false;
        try {
            if (serveUntilIdle()) {
                clients.park(channel, this::wake);
                parked = true;
            }
        } catch (TProtocolException e) {
            LOG.warn(
                    "Closed the connection from {}: {} (this port speaks {} Thrift)",
                    socket.getRemoteSocketAddress(),
                    e.getMessage(),
                    shared.dialect());
        } catch (TException | IOException e) {
            Throwable cause = e instanceof ClientLayer.RefusedException ? e : e.getCause();
            if (cause instanceof ClientLayer.RefusedException && !watch.hasExpired()) {
                reportRefusal(Names.quoted(String.valueOf(cause.getMessage())));
            }
            LOG.debug("The connection from {} ended", socket.getRemoteSocketAddress(), e);
        } catch (RuntimeException | LinkageError e) {
            LOG.error("Closed the connection from {}: wd broke down", socket.getRemoteSocketAddress(), e);
        } finally {
            if (!parked) {
                close();
            }
        }
    }

    private void expire() {
        if (needsHandshake && admitted) {
            reportRefusal("it did not finish the handshake within clients.handshake-timeout");
        } else if (admitted && state.get() != State.CLOSING) {
            LOG.warn(
                    "Closed the connection from {}: it stalled past clients.transfer-timeout",
                    socket.getRemoteSocketAddress());
        }
        close();
    }

    private void reportRefusal(String reason) {
        LOG.warn("Refused the client at {}: {}", socket.getRemoteSocketAddress(), reason);
        try {
            shared.dispatcher().reject(handshake.caller(), Optional.empty(), Rejection.Reason.UNAUTHENTICATED);
        } catch (TException e) {
            LOG.debug("Could not report the refusal to observers", e);
        }
    }

    /** Returns true if the client is still connected and should be parked, without a thread or buffers. */
    private boolean serveUntilIdle() throws IOException, TException {
        channel.configureBlocking(true);
        if (needsHandshake) {
            if (!handshake.run()) {
                return false;
            }
            needsHandshake = false;
            if (admitted) {
                watch.pause();
            }
        }
        ThriftStream stream = handshake.open(shared.dialect());
        while (handshake.awaitMessage(stream)
                && handshake.matchesCurrentLayers()
                && state.compareAndSet(State.IDLE, State.BUSY)) {
            try (Scratch scratch = new Scratch(shared.spill())) {
                if (!admitted) {
                    calls.refuseOverLimit(stream, scratch);
                    return false;
                }
                calls.serveCall(stream, scratch);
            }
            if (!state.compareAndSet(State.BUSY, State.IDLE)) {
                return false;
            }
            if (clients.shouldParkIdle() && handshake.isBetweenMessages(stream)) {
                return true;
            }
        }
        return false;
    }

    boolean isAdmitted() {
        return admitted;
    }

    /** Closes it now if it is between calls, and else after the call in flight. */
    void drain() {
        if (state.getAndSet(State.CLOSING) == State.IDLE) {
            close();
        }
    }

    void close() {
        watch.end();
        try {
            channel.close();
        } catch (IOException e) {
            LOG.debug("Could not close a client's connection", e);
        }
        clients.remove(this);
    }

    private enum State {
        IDLE,
        BUSY,
        CLOSING
    }
}
