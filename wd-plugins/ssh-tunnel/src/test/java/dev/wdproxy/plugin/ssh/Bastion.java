package dev.wdproxy.plugin.ssh;

import java.io.IOException;
import java.security.KeyPair;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.sshd.common.channel.RequestHandler;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.util.net.SshdSocketAddress;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.forward.AcceptAllForwardingFilter;

/** A real SSH server on loopback that lets one user in with one key. */
final class Bastion implements AutoCloseable {
    final SshServer server = SshServer.setUpDefaultServer();
    final Relay network;
    final List<Integer> forwardedPorts = new CopyOnWriteArrayList<>();
    final AtomicInteger pings = new AtomicInteger();
    volatile boolean forwards = true;

    private final String user;
    private final KeyPair hostKey;

    /** It offers all the host keys; the first is the one for known-hosts. */
    Bastion(String user, KeyPair userKey, KeyPair... hostKeys) throws IOException {
        this.user = user;
        hostKey = hostKeys[0];
        server.setHost("127.0.0.1");
        server.setNioWorkers(2);
        server.setKeyPairProvider(KeyPairProvider.wrap(hostKeys));
        server.setPublickeyAuthenticator(
                (name, key, session) -> name.equals(user) && KeyUtils.compareKeys(key, userKey.getPublic()));
        server.setForwardingFilter(new AcceptAllForwardingFilter() {
            @Override
            public boolean canConnect(Type type, SshdSocketAddress address, Session session) {
                forwardedPorts.add(address.getPort());
                return forwards;
            }
        });
        server.setGlobalRequestHandlers(List.of((service, request, wantReply, buffer) -> {
            pings.incrementAndGet();
            return RequestHandler.Result.ReplyFailure;
        }));
        server.start();
        network = new Relay(server.getPort());
    }

    int port() {
        return network.port();
    }

    String hop() {
        return user + "@127.0.0.1:" + port();
    }

    String knownHostsLine() {
        return knownHostsLine(hostKey);
    }

    String knownHostsLine(KeyPair key) {
        return "[127.0.0.1]:" + port() + " " + PublicKeyEntry.toString(key.getPublic());
    }

    int sessions() {
        return server.getActiveSessions().size();
    }

    @Override
    public void close() throws IOException {
        network.close();
        server.stop(true);
    }
}
