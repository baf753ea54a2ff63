package dev.wdproxy.testkit;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.server.Server;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.sample.RawClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The real runtime on a loopback port, in front of fake metastores. Register it as an instance field, say what it is to
 * serve, and ask for a client: wd starts on first use, and everything is closed after each test. Set it up on one
 * thread; after that any thread may ask for clients, reload and stop. Each client is for one thread.
 *
 * <pre>{@code
 * @RegisterExtension final ProxyExtension proxy = new ProxyExtension().server("write-freeze: {databases: [sales]}");
 * final FakeMetastore primary = proxy.primary("main", FakeMetastore.builder().database("sales"));
 * }</pre>
 *
 * <p>Unless {@link #plugins} says otherwise, the chain is every plugin on the test's class path.
 */
public final class ProxyExtension implements AfterEachCallback, AutoCloseable {
    private static final int CLIENT_TIMEOUT_MILLIS = 60_000;

    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final Map<String, String> entries = new LinkedHashMap<>();
    private final Map<String, String> variables = new HashMap<>();
    private final LogCapture log = closeLater(new LogCapture());
    private String server = "";
    private @Nullable String primaryName;
    private @Nullable String federation;
    private @Nullable List<Plugin> plugins;
    private @Nullable Path home;
    private @Nullable Server running;
    private int port;

    /** Sets the server file, as lines of YAML. The addresses and ports are always free ones on loopback. */
    public ProxyExtension server(String... yaml) {
        server = String.join("\n", yaml);
        return this;
    }

    /** Installs just these plugins. */
    public ProxyExtension plugins(Plugin... installed) {
        plugins = List.of(installed);
        return this;
    }

    /** Starts a fake, and makes it the primary. The lines of YAML are further keys of its entry. */
    public FakeMetastore primary(String name, FakeMetastore.Builder fake, String... yaml) {
        FakeMetastore started = fake(name, fake);
        primary(name, started.uri(), yaml);
        return started;
    }

    /** Sets or replaces the primary's entry. */
    public ProxyExtension primary(String name, String uris, String... yaml) {
        primaryName = name;
        return federated(name, uris, yaml);
    }

    /** Starts a fake, and adds it to the federated metastores. The lines of YAML are further keys of its entry. */
    public FakeMetastore federated(String name, FakeMetastore.Builder fake, String... yaml) {
        FakeMetastore started = fake(name, fake);
        federated(name, started.uri(), yaml);
        return started;
    }

    /** Adds an entry, or replaces the one of that name. */
    public ProxyExtension federated(String name, String uris, String... yaml) {
        entries.put(name, "name: " + name + "\nremote-meta-store-uris: " + uris + "\n" + String.join("\n", yaml));
        return this;
    }

    /** Starts a fake that no entry names yet. YAML can refer to its URI as {@code ${NAME}}. */
    public FakeMetastore fake(String name, FakeMetastore.Builder fake) {
        FakeMetastore started = closeLater(fake.start());
        variable(name, started.uri());
        return started;
    }

    /** Sets what {@code ${NAME}} stands for in the YAML. */
    public ProxyExtension variable(String name, String value) {
        variables.put(name, value);
        return this;
    }

    /** Sets the whole federation file, in place of the entries. */
    public ProxyExtension federation(String yaml) {
        federation = yaml;
        return this;
    }

    /** Has something closed after the test, once wd has stopped. */
    public synchronized <T extends AutoCloseable> T closeLater(T resource) {
        resources.push(resource);
        return resource;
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
            List<Plugin> installed = plugins != null
                    ? plugins
                    : ServiceLoader.load(Plugin.class).stream()
                            .map(ServiceLoader.Provider::get)
                            .toList();
            Sources sources = new Sources(
                    List.of(Source.of("server.yml", () -> server), Source.of("federation.yml", this::federationYaml)),
                    Map.of("port", "0", "bind-address", "127.0.0.1", "server.port", "0", "server.address", "127.0.0.1"),
                    Map.of(),
                    variables);
            running = Server.start(sources, installed, home());
            port = running.listen().getPort();
        }
        return running;
    }

    private String federationYaml() {
        if (federation != null) {
            return federation;
        }
        List<String> parts = new ArrayList<>(List.of("federated-meta-stores:\n"));
        entries.forEach((name, keys) -> {
            if (name.equals(primaryName)) {
                parts.add(0, "primary-meta-store:\n" + keys.indent(2));
            } else {
                parts.add("- " + keys.indent(2).substring(2));
            }
        });
        return String.join("", parts);
    }

    /** Applies what has been set since the start, as an edit of the files would. */
    public void reload() {
        start().reload();
    }

    /** Stops wd. The next use starts it again, with the same state store and on another port. */
    public synchronized void stop() {
        if (running != null) {
            running.close();
            running = null;
        }
    }

    /** A folder for this test. The state store is in its {@code state}. */
    public synchronized Path home() {
        if (home == null) {
            try {
                Path folder = Files.createTempDirectory("wd-test");
                closeLater(() -> MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE));
                home = folder;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return home;
    }

    public synchronized int port() {
        start();
        return port;
    }

    /** A new connection of Hive's generated client, with no user. */
    public ThriftHiveMetastore.Client client() throws TException {
        TConfiguration unlimited = new TConfiguration(Integer.MAX_VALUE, Integer.MAX_VALUE, 64);
        TSocket socket = closeLater(new TSocket(unlimited, "127.0.0.1", port(), CLIENT_TIMEOUT_MILLIS));
        socket.open();
        return new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
    }

    /** A new connection that has claimed a user, as Hive's clients do. */
    public ThriftHiveMetastore.Client client(String user, String... groups) throws TException {
        ThriftHiveMetastore.Client client = client();
        client.set_ugi(user, List.of(groups));
        return client;
    }

    /** A new connection that sends any method with any bytes. */
    public RawClient rawClient() throws TException {
        return closeLater(new RawClient(port()));
    }

    /** Opens the HTTP ports, unless that is done, and returns their addresses: the main one first. */
    public List<InetSocketAddress> httpAddresses() {
        return running().listenHttp();
    }

    /** Sends a GET to the HTTP port, which opens on first use. Status polling starts with it. */
    public HttpResponse<String> http(String path) throws IOException, InterruptedException {
        return http(path, request -> request);
    }

    /** Sends any request to the HTTP port. */
    public HttpResponse<String> http(String path, UnaryOperator<HttpRequest.Builder> request)
            throws IOException, InterruptedException {
        URI uri = URI.create("http://127.0.0.1:" + httpAddresses().get(0).getPort() + path);
        HttpClient client = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        return client.send(request.apply(HttpRequest.newBuilder(uri)).build(), HttpResponse.BodyHandlers.ofString());
    }

    /** What has been logged at INFO and above since this was made, as "LEVEL message". */
    public List<String> log() {
        return log.lines();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }

    @Override
    public synchronized void close() {
        List<AutoCloseable> all = new ArrayList<>(resources);
        resources.clear();
        // A call that a fake has frozen would hold up the stop.
        all.stream()
                .filter(FakeMetastore.class::isInstance)
                .map(FakeMetastore.class::cast)
                .forEach(FakeMetastore::clearFaults);
        // So would a client that a test has left in the middle of a request.
        closeAll(all.stream()
                .filter(resource -> resource instanceof Socket || resource instanceof TSocket)
                .toList());
        stop();
        closeAll(all);
    }

    private static void closeAll(List<AutoCloseable> all) {
        for (AutoCloseable resource : all) {
            try {
                resource.close();
            } catch (Exception e) {
                throw new IllegalStateException("could not close " + resource, e);
            }
        }
    }
}
