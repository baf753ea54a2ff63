package dev.wdproxy.plugin.ssh;

import com.jcraft.jsch.WindowedChannel;
import dev.wdproxy.spi.connect.Dialer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One life of a tunnel: a session with each hop, each inside the one before. If any fails, all end. */
final class Circuit {
    private static final Logger LOG = LoggerFactory.getLogger(Circuit.class);
    private static final Duration LONGEST_PING_PAUSE = Duration.ofSeconds(15);
    private static final Duration FOREVER = Duration.ofDays(36_500);

    /** Holds even with {@code timeout: 0}, or a login that hangs would keep the tunnel from ever being tried again. */
    private static final Duration DEFAULT_LOGIN_TIMEOUT = Duration.ofMinutes(1);

    final Health health = new Health();

    private final Tunnel.Plan plan;
    private final long startedAt = System.nanoTime();
    private final Socket socket = new Socket(java.net.Proxy.NO_PROXY);
    private final List<Login> logins = new CopyOnWriteArrayList<>();
    private final CountDownLatch settled = new CountDownLatch(1);

    /** Requests that their callers gave up on. If the hop connects after all, that connection must be closed. */
    private final Queue<WindowedChannel> abandoned = new ConcurrentLinkedQueue<>();

    Circuit(Tunnel.Plan plan) {
        this.plan = plan;
        health.onEnd(reason -> {
            settled.countDown();
            try {
                socket.close();
            } catch (IOException e) {
                LOG.debug("Could not close the socket to {}", plan.hops().get(0), e);
            }
        });
    }

    /** Logs in, and then keeps the sessions alive until one fails. */
    void run(Runnable onOpen) {
        try {
            logIn();
            onOpen.run();
            settled.countDown();
            keepAlive();
        } catch (IOException e) {
            health.fail(e);
        } catch (InterruptedException | RuntimeException | LinkageError e) {
            LOG.error("The tunnel broke down at {}", currentHop(), e);
            health.fail(currentHop().failure("the tunnel broke down; wd's log has the cause"));
        }
    }

    private void logIn() throws IOException, InterruptedException {
        Duration timeout = plan.timeout().isZero() ? DEFAULT_LOGIN_TIMEOUT : plan.timeout();
        for (Hop hop : plan.hops()) {
            CompletableFuture.delayedExecutor(timeout.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(() -> {
                        if (logins.size() < hop.number()) {
                            health.fail(hop.failure("no login within " + timeout.toMillis() + " ms"));
                        }
                    });
            Wire wire = new Wire(hop, logins.isEmpty() ? connectDirectly(hop) : connectOnward(hop), health);
            logins.add(Login.open(hop, wire, plan.credentials(), timeout));
        }
    }

    private Dialer.Connection connectDirectly(Hop hop) throws IOException {
        InetSocketAddress address = new InetSocketAddress(hop.host(), hop.port());
        if (address.isUnresolved()) {
            throw hop.failure("unknown host");
        }
        try {
            socket.setTcpNoDelay(true);
            socket.connect(address);
            return new Dialer.Connection(
                    new BufferedInputStream(socket.getInputStream(), 64 * 1024), socket.getOutputStream(), socket);
        } catch (IOException e) {
            throw hop.failure(String.valueOf(e.getMessage()));
        }
    }

    private Dialer.Connection connectOnward(Hop hop) throws IOException, InterruptedException {
        try {
            return forward(hop.host(), hop.port(), FOREVER.toNanos());
        } catch (IOException e) {
            throw hop.failure("unreachable from " + e.getMessage());
        }
    }

    private void keepAlive() throws IOException, InterruptedException {
        Duration patience = plan.timeout().isZero() ? FOREVER : plan.timeout();
        Duration quarter = patience.dividedBy(4);
        while (!health.awaitEnd(quarter.compareTo(LONGEST_PING_PAUSE) < 0 ? quarter : LONGEST_PING_PAUSE)) {
            for (Login login : logins) {
                login.requireAlive(patience);
                login.ping();
            }
            for (WindowedChannel channel : List.copyOf(abandoned)) {
                if (channel.isAnswered()) {
                    abandoned.remove(channel);
                    channel.close();
                }
            }
        }
    }

    /**
     * Opens a connection from the last hop. The time that the login or a silent hop has already taken counts against
     * the timeout, so once one caller has waited it out, later ones fail at once.
     */
    Dialer.Connection dial(String host, int port, Duration timeout) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        if (!settled.await(startedAt + timeout.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            throw currentHop().failure("it has not completed the login yet");
        }
        health.check();
        for (Login login : logins) {
            login.requireAlive(timeout);
            // Should the request get no answer, this tells a frozen hop from a host that the last one cannot reach.
            login.ping();
        }
        return forward(host, port, deadline - System.nanoTime());
    }

    private Dialer.Connection forward(String host, int port, long nanos) throws IOException, InterruptedException {
        Login last = logins.get(logins.size() - 1);
        Forward forward;
        try {
            forward = new Forward(last.session(), host, port, health);
        } catch (IOException e) {
            health.check();
            throw last.hop().failure("the connection was lost");
        }
        WindowedChannel channel = forward.channel();
        boolean answered = false;
        try {
            answered = channel.awaitAnswer(nanos);
        } finally {
            if (!answered) {
                abandoned.add(channel);
            }
        }
        if (answered && channel.wasAccepted()) {
            return forward.connection();
        }
        health.check();
        String target = host + ":" + port;
        if (!answered) {
            for (Login login : logins) {
                login.requireAlive(Duration.ofNanos(nanos / 2));
            }
            throw last.hop().failure("it did not connect to " + target + " in time");
        }
        channel.close();
        throw last.hop()
                .failure((channel.wasProhibited() ? "it forbids forwarding to " : "it could not connect to ") + target);
    }

    /** Ends it if a hop has said goodbye but left its connection open, which nothing else would notice at once. */
    void noticeEndedSessions() {
        try {
            for (Login login : logins) {
                login.requireAlive(FOREVER);
            }
        } catch (IOException e) {
            health.fail(e);
        }
    }

    /** Whether it got as far as the last hop. */
    boolean wasOpened() {
        return logins.size() == plan.hops().size();
    }

    private Hop currentHop() {
        return plan.hops().get(Math.min(logins.size(), plan.hops().size() - 1));
    }
}
