package dev.wdproxy.plugin.ssh;

import dev.wdproxy.testkit.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands before a server on loopback, to kill or freeze it as the network would see that. */
final class Relay implements AutoCloseable {
    private final int target;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicInteger accepted = new AtomicInteger();
    private volatile boolean frozen;
    private ServerSocket listener;
    private Future<?> acceptor;
    private int port;

    Relay(int target) throws IOException {
        this.target = target;
        start();
    }

    /** Listens, on the same port as before. */
    void start() throws IOException {
        ServerSocket opened = new ServerSocket();
        opened.setReuseAddress(true);
        opened.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        listener = opened;
        port = opened.getLocalPort();
        acceptor = Threads.start(() -> {
            while (true) {
                Socket client = opened.accept();
                sockets.add(client);
                accepted.incrementAndGet();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
                sockets.add(server);
                Future<?> unusedUp = Threads.start(() -> copy(client, server));
                Future<?> unusedDown = Threads.start(() -> copy(server, client));
            }
        });
    }

    private Void copy(Socket from, Socket to) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[64 * 1024];
            for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                while (frozen && !from.isClosed()) {
                    Threads.pause();
                }
                to.getOutputStream().write(buffer, 0, count);
            }
            return null;
        }
    }

    int port() {
        return port;
    }

    int accepted() {
        return accepted.get();
    }

    void freeze() {
        frozen = true;
    }

    void thaw() {
        frozen = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        while (!acceptor.isDone()) {
            Threads.pause();
        }
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
