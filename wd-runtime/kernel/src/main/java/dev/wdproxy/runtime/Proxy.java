package dev.wdproxy.runtime;

import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.DeclaredKey;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;

/** A running chain of plugins in front of some metastores, within this process. It opens no port. Safe on any thread. */
public final class Proxy implements AutoCloseable {
    private static final Duration STORE_POLL = Duration.ofMillis(300);

    private final Kernel kernel;
    private final Runnable stop;

    /** For whoever has started a kernel, and has its own way to stop it. */
    public Proxy(Kernel kernel, Runnable stop) {
        this.kernel = kernel;
        this.stop = stop;
    }

    /**
     * Starts a chain from any sources. Edits of them take effect at {@link #reload}; other replicas' changes
     * of the federation, in a shared state store, take effect by themselves.
     *
     * @param home where {@code state} is, unless {@code state-dir} says otherwise
     * @throws ConfigurationException with every mistake that was found
     */
    public static Proxy start(Sources sources, List<Plugin> plugins, Path home) {
        Kernel kernel = new Kernel(sources, plugins, home);
        try {
            kernel.start();
            kernel.scheduler().repeating("wd", kernel::followTheStore).start(STORE_POLL, STORE_POLL);
            return new Proxy(kernel, kernel::close);
        } catch (RuntimeException | Error e) {
            kernel.close();
            throw e;
        }
    }

    /**
     * Starts a chain of these plugins within this process, for {@link #client}.
     *
     * @param yaml the keys of the server file and of the federation file together
     * @throws ConfigurationException with every mistake that was found
     */
    public static Proxy embed(String yaml, Plugin... plugins) {
        return start(Sources.of(Source.of("configuration", yaml)), List.of(plugins), Path.of(""));
    }

    /**
     * Validates a configuration, and contacts no metastore.
     *
     * @throws ConfigurationException with every mistake that was found
     */
    public static Checked check(Sources sources, List<Plugin> plugins, Path home) {
        try (DryRun run = new DryRun(sources, plugins, home)) {
            Generation generation = run.chain().generation();
            return new Checked(
                    generation.pipeline().describe(),
                    generation.ignoredKeys(),
                    List.copyOf(generation.serverSection().declaredKeys()),
                    List.copyOf(generation.metastores().get(0).section().declaredKeys()));
        }
    }

    /** This release of wd. */
    public static String version() {
        return Objects.toString(Proxy.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    /**
     * Reads the configuration again and swaps in a new chain. Calls in flight end on the old one.
     *
     * @throws ConfigurationException if it is mistaken, or deletes a restriction from a file that does not end with
     *     {@code ...}; the old chain then stays
     */
    public void reload() {
        kernel.reloader().reload();
    }

    /** The chain as Hive's interface, with no socket. Like a connection, it keeps a session. Safe on any thread. */
    public ThriftHiveMetastore.Iface client(Caller caller) {
        return kernel.entrance().embeddedClient(caller);
    }

    /** How many bytes of calls in flight are on disk. */
    public long spilledBytes() {
        return kernel.spill().used();
    }

    /** Closes the plugins and the pools, once the calls in flight have ended. */
    @Override
    public void close() {
        stop.run();
    }

    /**
     * What a valid configuration comes to.
     *
     * @param chain a link a line, in the order that a call meets them
     * @param ignoredKeys accepted, but without effect
     * @param serverKeys all that the server file may hold
     * @param metastoreKeys all that a metastore's entry may hold
     */
    public record Checked(
            List<String> chain,
            Set<String> ignoredKeys,
            List<DeclaredKey> serverKeys,
            List<DeclaredKey> metastoreKeys) {}
}
