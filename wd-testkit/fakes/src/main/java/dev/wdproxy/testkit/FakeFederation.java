package dev.wdproxy.testkit;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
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
import org.apache.thrift.transport.TSocket;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fake metastores, the configuration that names them, and the clean-up after each test. Plugins' tests use it through
 * {@code ProxyExtension}; wd's own modules extend it to put themselves in front of the fakes.
 *
 * @param <S> the subclass, so that calls can be chained
 */
@NullMarked
public abstract class FakeFederation<S extends FakeFederation<S>> implements AfterEachCallback, AutoCloseable {
    private final Deque<AutoCloseable> resources = new ArrayDeque<>();
    private final Map<String, String> entries = new LinkedHashMap<>();
    private final Map<String, String> variables = new HashMap<>();
    private final LogCapture log = closeLater(new LogCapture());
    private String server = "";
    private @Nullable String primaryName;
    private @Nullable String federation;
    private @Nullable List<Plugin> plugins;
    private @Nullable Path home;

    /** For subclasses. */
    protected FakeFederation() {}

    @SuppressWarnings("unchecked")
    private S self() {
        return (S) this;
    }

    /** Sets the server file, as lines of YAML. The addresses and ports are always free ones on loopback. */
    public S server(String... yaml) {
        server = String.join("\n", yaml);
        return self();
    }

    /** Installs just these plugins. */
    public S plugins(Plugin... installed) {
        plugins = List.of(installed);
        return self();
    }

    /** Starts a fake, and makes it the primary. The lines of YAML are further keys of its entry. */
    public FakeMetastore primary(String name, FakeMetastore.Builder fake, String... yaml) {
        FakeMetastore started = fake(name, fake);
        primary(name, started.uri(), yaml);
        return started;
    }

    /** Sets or replaces the primary's entry. */
    public S primary(String name, String uris, String... yaml) {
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
    public S federated(String name, String uris, String... yaml) {
        entries.put(name, "name: " + name + "\nremote-meta-store-uris: " + uris + "\n" + String.join("\n", yaml));
        return self();
    }

    /** Starts a fake that no entry names yet. YAML can refer to its URI as {@code ${NAME}}. */
    public FakeMetastore fake(String name, FakeMetastore.Builder fake) {
        FakeMetastore started = closeLater(fake.start());
        variable(name, started.uri());
        return started;
    }

    /** Sets what {@code ${NAME}} stands for in the YAML. */
    public S variable(String name, String value) {
        variables.put(name, value);
        return self();
    }

    /** Sets the whole federation file, in place of the entries. */
    public S federation(String yaml) {
        federation = yaml;
        return self();
    }

    /** Has something closed after the test, once wd has stopped. */
    public synchronized <T extends AutoCloseable> T closeLater(T resource) {
        resources.push(resource);
        return resource;
    }

    /** Stops wd. The next use starts it again, with the same state store and on another port. */
    public abstract void stop();

    /** The plugins to start wd with. */
    protected List<Plugin> installed() {
        return plugins != null
                ? plugins
                : ServiceLoader.load(Plugin.class).stream()
                        .map(ServiceLoader.Provider::get)
                        .toList();
    }

    /** What the YAML's placeholders stand for. */
    protected Map<String, String> variables() {
        return variables;
    }

    /** The server file as it is now. */
    protected String serverYaml() {
        return server;
    }

    /** The federation file as it is now. */
    protected String federationYaml() {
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
