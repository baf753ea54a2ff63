package dev.wdproxy.distribution.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.wdproxy.distribution.harness.Loopback;
import dev.wdproxy.testkit.Threads;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** A relay to a server that can go silent: neither end then hears anything, not even that the other has hung up. */
final class Cable implements AutoCloseable {
    static final String COMMIT = "COMMIT(?!TED)";

    private final ServerSocket listener = Loopback.listen(0);
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicLong bytes = new AtomicLong();
    private volatile boolean silent;
    private volatile Pattern trigger;
    private volatile boolean deliversTrigger;

    Cable(int serverPort) throws IOException {
        var unused = Threads.start(() -> {
            while (true) {
                Socket client = listener.accept();
                sockets.add(client);
                Socket server = Loopback.connect(serverPort);
                sockets.add(server);
                var unusedUp = Threads.start(() -> copy(client, server));
                var unusedDown = Threads.start(() -> copy(server, client));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    long bytesCarried() {
        return bytes.get();
    }

    void silence() {
        silent = true;
    }

    /** Goes silent at the next packet that matches, which still arrives or does not. */
    void silenceAt(String regex, boolean delivered) {
        deliversTrigger = delivered;
        trigger = Pattern.compile(regex);
    }

    /** New connections work again. Those that have lost something stay silent. */
    void mend() {
        silent = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private Void copy(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        byte[] buffer = new byte[65536];
        while (true) {
            int length = from.getInputStream().read(buffer);
            if (silent) {
                return null;
            }
            if (length < 0) {
                to.close();
                return null;
            }
            Pattern pattern = trigger;
            boolean last = pattern != null
                    && pattern.matcher(new String(buffer, 0, length, ISO_8859_1))
                            .find();
            if (last) {
                trigger = null;
                silent = true;
            }
            if (!last || deliversTrigger) {
                bytes.addAndGet(length);
                to.getOutputStream().write(buffer, 0, length);
            }
            if (last) {
                return null;
            }
        }
    }
}
