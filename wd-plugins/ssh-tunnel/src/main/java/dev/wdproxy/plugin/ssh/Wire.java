package dev.wdproxy.plugin.ssh;

import com.jcraft.jsch.Proxy;
import com.jcraft.jsch.SocketFactory;
import dev.wdproxy.spi.connect.Dialer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Carries one hop's session, over a socket or a connection of the hop before. A thread of its own does the writing:
 * JSch writes with its locks held, so a server that stopped reading would leave no way to close a channel.
 */
final class Wire implements Proxy {
    private static final int BUFFER_SIZE = 64 * 1024;

    private final Hop hop;
    private final Dialer.Connection connection;
    private final Health health;
    private final Pipe outgoing = new Pipe();

    /** When the server was first asked something that it has not answered. */
    private volatile @Nullable Long askedAt;

    Wire(Hop hop, Dialer.Connection connection, Health health) {
        this.hop = hop;
        this.connection = connection;
        this.health = health;
        health.onEnd(reason -> outgoing.close());
    }

    void expectAnswer() {
        if (askedAt == null) {
            askedAt = System.nanoTime();
        }
    }

    /** How long the server has owed an answer. */
    Duration silence() {
        Long since = askedAt;
        return since == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - since);
    }

    @Override
    public void connect(SocketFactory factory, String host, int port, int timeout) {
        Tunnel.startThread("ssh-writer-" + hop.address(), this::send);
    }

    private void send() {
        byte[] buffer = new byte[BUFFER_SIZE];
        try {
            for (int count; (count = outgoing.read(buffer, 0, buffer.length)) >= 0; ) {
                connection.output().write(buffer, 0, count);
                connection.output().flush();
            }
        } catch (IOException e) {
            lost();
        }
    }

    private void lost() {
        health.fail(hop.failure("the connection was lost"));
    }

    @Override
    public InputStream getInputStream() {
        return new BulkInput() {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = -1;
                try {
                    count = connection.input().read(into, offset, length);
                    askedAt = null;
                    return count;
                } finally {
                    if (count < 0) {
                        lost();
                    }
                }
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return outgoing;
    }

    @Override
    public @Nullable Socket getSocket() {
        return null;
    }

    /** The circuit closes its socket, and with it every wire. */
    @Override
    public void close() {}
}
