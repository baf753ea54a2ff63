package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.wire.SocketInput;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;

/** Opens plain TCP connections. */
public final class TcpDialer implements Dialer {
    @Override
    public Connection dial(MetastoreUris.Address address, Duration timeout) throws IOException {
        InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
        if (resolved.isUnresolved()) {
            throw new UnknownHostException("unknown host");
        }
        // A channel's socket blocks again after a timed connect; a plain Socket would poll before every read.
        SocketChannel channel = SocketChannel.open();
        Socket socket = channel.socket();
        try {
            socket.setTcpNoDelay(true);
            keepAlive(socket);
            socket.connect(resolved, (int) Math.max(1, Math.min(timeout.toMillis(), Integer.MAX_VALUE)));
            return new Connection(new SocketInput(channel), socket.getOutputStream(), socket);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /**
     * Sends TCP keep-alive probes after 30 seconds, not the system's two hours. They keep a firewall from dropping an
     * idle connection, and detect a dropped one within a minute. The metastore never sees them.
     */
    private static void keepAlive(Socket socket) throws IOException {
        socket.setKeepAlive(true);
        if (socket.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 30);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 10);
            socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 3);
        }
    }
}
