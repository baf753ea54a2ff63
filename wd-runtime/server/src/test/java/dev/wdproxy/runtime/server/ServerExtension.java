package dev.wdproxy.runtime.server;

import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.testkit.ServedFederation;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;

/** The server in front of fakes. The testkit's extension does the same, but depends on this module. */
public final class ServerExtension extends ServedFederation<ServerExtension> {
    private Server running;
    private int port;

    public Proxy start() {
        return running().proxy();
    }

    private synchronized Server running() {
        if (running == null) {
            List<Source> files = List.of(
                    Source.of("server.yml", this::serverYaml), Source.of("federation.yml", this::federationYaml));
            running = Server.start(new Sources(files, FREE_PORTS, Map.of(), variables()), installed(), home());
            port = running.listen().getPort();
        }
        return running;
    }

    /** Applies what has been set since the start, as an edit of the files would. */
    public void reload() {
        start().reload();
    }

    @Override
    public synchronized void stop() {
        if (running != null) {
            running.close();
            running = null;
        }
    }

    @Override
    public synchronized int port() {
        running();
        return port;
    }

    @Override
    public List<InetSocketAddress> httpAddresses() {
        return running().listenHttp();
    }

    @Override
    public InetSocketAddress httpAddress(String portKey) {
        return running().listenHttp(portKey);
    }
}
