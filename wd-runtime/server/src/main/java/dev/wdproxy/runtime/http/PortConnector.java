package dev.wdproxy.runtime.http;

import dev.wdproxy.runtime.config.HttpLimits;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.SelectorManager;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** One listening port, which keeps its waiting connections within their limits. */
final class PortConnector extends ServerConnector {
    private static final int BACKLOG = 4096;

    /**
     * How many connections may be accepted and not yet set up. Without this limit, a burst could push a probe past the
     * connection cap before its request had been read.
     */
    private static final int ACCEPT_BATCH = 16;

    private final PortSpec spec;
    private final WaitingConnections waiting;
    private final Duration sweepPause;
    private final Semaphore accepts = new Semaphore(ACCEPT_BATCH);

    PortConnector(Server server, Executor threads, PortSpec spec, HttpLimits limits) {
        super(server, threads, null, null, 1, 1, new ConnectionSetup(spec.engines(), limits));
        this.spec = spec;
        waiting = new WaitingConnections(limits.connectionCap(), limits.timeout());
        sweepPause = limits.timeout().dividedBy(10);
        setName(spec.key());
        setIdleTimeout(limits.timeout().toMillis());
        getSelectorManager().addEventListener(new AcceptCounter());
    }

    PortSpec spec() {
        return spec;
    }

    WaitingConnections waiting() {
        return waiting;
    }

    /** Binds the port, and returns its address. */
    InetSocketAddress bind() throws IOException {
        ServerSocketChannel channel = ServerSocketChannel.open();
        try {
            channel.socket().bind(spec.address(), BACKLOG);
            open(channel);
            return (InetSocketAddress) channel.getLocalAddress();
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        sweep();
    }

    private void sweep() {
        getScheduler().schedule(this::sweep, sweepPause);
        waiting.expire();
    }

    @Override
    public void accept(int acceptor) throws IOException {
        try {
            // Only waits for room: AcceptCounter takes the permit, since an accept can fail with no connection.
            accepts.acquire();
            accepts.release();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        super.accept(acceptor);
    }

    @Override
    protected void onEndPointOpened(EndPoint connection) {
        super.onEndPointOpened(connection);
        waiting.add(connection, null);
    }

    @Override
    protected void onEndPointClosed(EndPoint connection) {
        waiting.remove(connection);
        super.onEndPointClosed(connection);
    }

    private final class AcceptCounter implements SelectorManager.AcceptListener {
        /** Jetty can report both success and failure for one channel. */
        private final Set<SelectableChannel> counted = ConcurrentHashMap.newKeySet();

        @Override
        public void onAccepting(SelectableChannel channel) {
            accepts.acquireUninterruptibly();
            counted.add(channel);
        }

        @Override
        public void onAccepted(SelectableChannel channel) {
            if (counted.remove(channel)) {
                accepts.release();
            }
        }

        @Override
        public void onAcceptFailed(SelectableChannel channel, Throwable cause) {
            onAccepted(channel);
            JettyServer.reportOutOfMemory(cause);
        }
    }
}
