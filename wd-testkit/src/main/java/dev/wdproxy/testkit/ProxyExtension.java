package dev.wdproxy.testkit;

import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.server.Server;
import dev.wdproxy.spi.Plugin;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The real runtime on a loopback port, in front of fake metastores. Register it as an instance field, say what it is to
 * serve, and ask for a client: wd starts on first use, and everything is closed after each test. Set it up on one
 * thread. After that, any thread may ask for clients, reload and stop. Use each client on one thread only.
 *
 * <pre>{@code
 * @RegisterExtension final ProxyExtension proxy = new ProxyExtension().server("write-freeze: {databases: [sales]}");
 * final FakeMetastore primary = proxy.primary("main", FakeMetastore.builder().database("sales"));
 * }</pre>
 *
 * <p>Unless {@link #plugins} says otherwise, the chain is every plugin on the test's class path.
 */
public final class ProxyExtension extends ServedFederation<ProxyExtension> {
    private @Nullable Server running;
    private int port;

    // Compiled tests link to these return types, which erasure would otherwise change.

    @Override
    public ProxyExtension server(String... yaml) {
        return super.server(yaml);
    }

    @Override
    public ProxyExtension plugins(Plugin... installed) {
        return super.plugins(installed);
    }

    @Override
    public ProxyExtension primary(String name, String uris, String... yaml) {
        return super.primary(name, uris, yaml);
    }

    @Override
    public ProxyExtension federated(String name, String uris, String... yaml) {
        return super.federated(name, uris, yaml);
    }

    @Override
    public ProxyExtension variable(String name, String value) {
        return super.variable(name, value);
    }

    @Override
    public ProxyExtension federation(String yaml) {
        return super.federation(yaml);
    }

    /**
     * Starts wd, unless it is running.
     *
     * @throws ConfigurationException as a real start would; the files are called server.yml and federation.yml
     */
    public Proxy start() {
        return running().proxy();
    }

    private synchronized Server running() {
        if (running == null) {
            running = Server.start(sources(), installed(), home());
            port = running.listen().getPort();
        }
        return running;
    }

    private Sources sources() {
        List<Source> files =
                List.of(Source.of("server.yml", this::serverYaml), Source.of("federation.yml", this::federationYaml));
        return new Sources(files, FREE_PORTS, Map.of(), variables());
    }

    /**
     * Validates the configuration as {@code wd check} does, without starting wd.
     *
     * @return the interceptors in the order that a call meets them, such as {@code GUARD write-freeze}
     * @throws ConfigurationException with every mistake that was found
     */
    public List<String> check() {
        return Proxy.check(sources(), installed(), home()).chain();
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
