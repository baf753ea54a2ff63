package dev.wdproxy.runtime.listener;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches any number of idle clients with one thread, so that they need none of their own. */
final class IdleClientSelector implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(IdleClientSelector.class);

    /** A channel that wd closes while it is parked gives up its socket only at the next selection. */
    private static final long CLOSED_SWEEP_MILLIS = 1000;

    private final Selector selector;
    private final Queue<Parked> arriving = new ConcurrentLinkedQueue<>();

    IdleClientSelector() throws IOException {
        selector = Selector.open();
        Thread thread = new Thread(this::watchUntilClosed, "wd-idle-clients");
        thread.setDaemon(true);
        thread.start();
    }

    /** Runs the task, which must not block, once the client sends or disconnects. The channel can then be set to blocking. */
    void park(SocketChannel channel, Runnable wake) throws IOException {
        channel.configureBlocking(false);
        arriving.add(new Parked(channel, wake));
        selector.wakeup();
    }

    private void watchUntilClosed() {
        Queue<Runnable> ready = new ArrayDeque<>();
        Consumer<SelectionKey> takeReady = key -> {
            key.cancel();
            ready.add((Runnable) key.attachment());
        };
        while (selector.isOpen()) {
            try {
                registerArrivals();
                selector.select(takeReady, CLOSED_SWEEP_MILLIS);
                // A channel can be set to blocking only after a selection has removed its cancelled key.
                while (!ready.isEmpty()) {
                    int cancelled = ready.size();
                    selector.selectNow(takeReady);
                    for (int i = 0; i < cancelled; i++) {
                        ready.remove().run();
                    }
                }
            } catch (IOException | RuntimeException e) {
                // Every idle client would hang if this thread ended.
                if (selector.isOpen()) {
                    LOG.warn("Could not watch idle clients for a moment", e);
                    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
                }
            }
        }
    }

    private void registerArrivals() {
        for (Parked parked = arriving.poll(); parked != null; parked = arriving.poll()) {
            try {
                parked.channel().register(selector, SelectionKey.OP_READ, parked.wake());
            } catch (ClosedChannelException e) {
                LOG.debug("A client was closed before it was parked", e);
            }
        }
    }

    @Override
    public void close() throws IOException {
        selector.close();
    }

    private record Parked(SocketChannel channel, Runnable wake) {}
}
