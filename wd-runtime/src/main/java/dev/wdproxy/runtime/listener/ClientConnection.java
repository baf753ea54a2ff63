package dev.wdproxy.runtime.listener;

import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.ThriftStream;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Caller;
import java.io.IOException;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocolException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client, from accept to close. It has a thread while it calls, and between calls too while there are few. */
final class ClientConnection {
    private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);
    private static final int BUFFER_SIZE = 8 * 1024;
    private static final long TURN_AWAY_NANOS = Duration.ofSeconds(5).toNanos();

    private final SocketChannel channel;
    private final Socket socket;
    private final Listener.Shared shared;
    private final Clients clients;
    private final boolean admitted;
    private final Watchdog.Watch watch;
    private final CallServer calls;
    private final AtomicReference<State> state = new AtomicReference<>(State.IDLE);

    ClientConnection(SocketChannel channel, Listener.Shared shared, Clients clients, boolean admitted) {
        this.channel = channel;
        socket = channel.socket();
        this.shared = shared;
        this.clients = clients;
        this.admitted = admitted;
        watch = shared.watchdog().watch(this::close);
        Session session = new Session(new Caller(Optional.empty(), List.of(), Optional.of(socket.getInetAddress())));
        calls = new CallServer(socket, session, watch, shared);
    }

    void start() {
        try {
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(shared.hive().keepAlive());
            if (!admitted) {
                watch.until(Watchdog.now() + TURN_AWAY_NANOS);
            }
            if (clients.areMany()) {
                clients.park(channel, this::wake);
            } else {
                wake();
            }
        } catch (IOException e) {
            LOG.debug("A client left as it came", e);
            close();
        }
    }

    private void wake() {
        try {
            shared.workers().execute(this::serve);
        } catch (OutOfMemoryError | RejectedExecutionException noThread) {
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
                    shared.hive().dialect());
        } catch (TException | IOException e) {
            if (watch.hasExpired() && admitted) {
                LOG.warn(
                        "Closed the connection from {}: it stalled past clients.transfer-timeout",
                        socket.getRemoteSocketAddress());
            }
            LOG.debug("The connection from {} ended", socket.getRemoteSocketAddress(), e);
        } finally {
            if (!parked) {
                close();
            }
        }
    }

    /** Returns whether the client is still there, and should wait without a thread or buffers. */
    private boolean serveUntilIdle() throws IOException, TException {
        channel.configureBlocking(true);
        ThriftStream stream = new ThriftStream(
                socket.getInputStream(), socket.getOutputStream(), shared.hive().dialect(), BUFFER_SIZE);
        while (stream.awaitMessage() && state.compareAndSet(State.IDLE, State.BUSY)) {
            try (Scratch scratch = new Scratch(shared.spill())) {
                if (!admitted) {
                    calls.turnAway(stream, scratch);
                    return false;
                }
                calls.serveCall(stream, scratch);
            }
            if (!state.compareAndSet(State.BUSY, State.IDLE)) {
                return false;
            }
            if (clients.areMany() && stream.hasNothingRead()) {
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
