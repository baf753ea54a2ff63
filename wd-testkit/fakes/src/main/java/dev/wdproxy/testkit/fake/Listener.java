package dev.wdproxy.testkit.fake;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** A loopback port that can be closed and opened again, with a thread for each connection. */
final class Listener {
    private static final int BACKLOG = 1024;
    private static final Duration THREAD_EXIT = Duration.ofSeconds(10);

    private final ObjIntConsumer<Socket> handler;
    private final Map<Socket, Thread> connections = new ConcurrentHashMap<>();
    private final AtomicInteger accepted = new AtomicInteger();
    private volatile int port;
    private @Nullable Accepting accepting;

    private record Accepting(ServerSocket socket, Thread thread) {}

    /** The handler gets each socket with its number, and returns when the socket should close. */
    Listener(ObjIntConsumer<Socket> handler) {
        this.handler = handler;
    }

    int port() {
        return port;
    }

    int openConnections() {
        return connections.size();
    }

    int acceptedConnections() {
        return accepted.get();
    }

    synchronized void open() {
        if (accepting != null) {
            return;
        }
        try {
            ServerSocket socket = new ServerSocket(port, BACKLOG, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
            port = socket.getLocalPort();
            accepting = new Accepting(socket, thread("accept", () -> accept(socket)));
            accepting.thread().start();
        } catch (IOException e) {
            throw new UncheckedIOException("The fake metastore cannot listen on port " + port, e);
        }
    }

    /** Returns once no call can be applied any more. */
    synchronized void close() {
        if (accepting == null) {
            return;
        }
        closeQuietly(accepting.socket());
        join(accepting.thread());
        accepting = null;
        Map<Socket, Thread> open = new HashMap<>(connections);
        open.keySet().forEach(Listener::closeQuietly);
        open.values().forEach(Thread::interrupt);
        open.values().forEach(Listener::join);
    }

    private void accept(ServerSocket server) {
        try {
            while (true) {
                Socket socket = server.accept();
                int id = accepted.incrementAndGet();
                Thread thread = thread("connection-" + id, () -> {
                    try {
                        handler.accept(socket, id);
                    } finally {
                        connections.remove(socket);
                        closeQuietly(socket);
                    }
                });
                connections.put(socket, thread);
                thread.start();
            }
        } catch (IOException e) {
            if (!server.isClosed()) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private Thread thread(String name, Runnable work) {
        Thread thread = new Thread(work, "fake-metastore-" + port + "-" + name);
        thread.setDaemon(true);
        return thread;
    }

    private static void join(Thread thread) {
        try {
            // A scripted answer may stop its own fake.
            if (!thread.equals(Thread.currentThread())) {
                thread.join(THREAD_EXIT.toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            // The socket is unusable either way.
        }
    }
}
