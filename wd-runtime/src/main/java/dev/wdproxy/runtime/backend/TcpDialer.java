package dev.wdproxy.runtime.backend;

import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.MetastoreUris;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** Plain TCP. */
public final class TcpDialer implements Dialer {
    @Override
    public Connection dial(MetastoreUris.Address address, Duration timeout) throws IOException {
        InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
        if (resolved.isUnresolved()) {
            throw new UnknownHostException("unknown host");
        }
        // A channel's socket is blocking again after a timed connect; a plain one would poll before every read.
        Socket socket = SocketChannel.open().socket();
        try {
            socket.setTcpNoDelay(true);
            socket.setKeepAlive(true);
            socket.connect(resolved, (int) Math.max(1, Math.min(timeout.toMillis(), Integer.MAX_VALUE)));
            return new Connection(socket.getInputStream(), socket.getOutputStream(), socket);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
