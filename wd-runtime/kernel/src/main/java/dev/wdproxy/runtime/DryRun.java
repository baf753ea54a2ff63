package dev.wdproxy.runtime;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.DeclaredKey;
import dev.wdproxy.runtime.config.FederationChanges;
import dev.wdproxy.runtime.config.Section;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.config.edit.Snapshot;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.runtime.generation.IdleChain;
import dev.wdproxy.runtime.reload.ChainBuilder;
import dev.wdproxy.runtime.state.StateFile;
import dev.wdproxy.spi.Plugin;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Chains that are configured and never started, for commands that run beside a live wd on the same files. No port is
 * opened, no start hook runs, and only reads can reach a metastore.
 */
public final class DryRun implements AutoCloseable {
    private final Kernel kernel;
    private final List<Generation> generations = new ArrayList<>();
    private @Nullable Snapshot snapshot;

    public DryRun(Sources sources, List<Plugin> plugins, Path home) {
        kernel = new Kernel(sources, plugins, home);
        kernel.scheduler().start();
    }

    /** A minimal configuration, to learn what plugins do when none of their keys is set. */
    public static Sources bare() {
        return Sources.of(Source.of(
                "an empty configuration",
                "primary-meta-store: {name: primary, remote-meta-store-uris: 'thrift://localhost:9083'}"));
    }

    /**
     * The chain that {@code serve} would build, with what the admin API has changed.
     *
     * @throws ConfigurationException with every mistake that was found
     */
    public IdleChain chain() {
        ChainBuilder.Built built = kernel.builder.configure(kernel.builder.read(), kernel.changes::pending);
        generations.add(built.generation());
        snapshot = built.snapshot();
        return built.generation().idle(kernel.entrance());
    }

    /** The settings of a configuration that may have mistakes. It can make no call. */
    public Generation settingsOf(
            Configuration configuration, List<Plugin> plugins, Predicate<ConfigurationException> tolerates) {
        Generation generation = kernel.factory.configure(configuration, FederationChanges.NONE, plugins, tolerates);
        generations.add(generation);
        return generation;
    }

    /** The files that the last chain was made from. */
    public Snapshot snapshot() {
        return requireNonNull(snapshot, "no chain has been made");
    }

    /**
     * The same, with the contents of a state store that is kept in another server.
     *
     * @throws StateUnreadableException if that gives no answer
     */
    public IdleChain chainWithState() throws StateUnreadableException {
        // Mistakes first: one of them may be why the store cannot be read.
        IdleChain chain = chain();
        if (keepsStateInAFile()) {
            return chain;
        }
        try {
            kernel.state().openToRead();
        } catch (IOException e) {
            throw new StateUnreadableException(e);
        }
        return chain();
    }

    public boolean keepsStateInAFile() {
        return kernel.state() instanceof StateFile;
    }

    /** The keys that a plugin asks for. */
    public Keys keysOf(Plugin plugin) {
        Configuration configuration = new Configuration(bare());
        try {
            generations.add(kernel.factory.configure(configuration, FederationChanges.NONE, List.of(plugin)));
        } catch (ConfigurationException lacksARequiredKey) {
            // The plugin has declared the key, which is all that is needed here.
        }
        Function<Section, List<DeclaredKey>> own = section -> section.declaredKeys().stream()
                .filter(key -> key.owner().equals(plugin.name()))
                .flatMap(DeclaredKey::leaves)
                .toList();
        return new Keys(
                own.apply(configuration.root()), own.apply(configuration.root().child("primary-meta-store")));
    }

    @Override
    public void close() {
        generations.forEach(Generation::close);
        kernel.close();
    }

    /** The state store is down, so no result of the command would be reliable. */
    public static final class StateUnreadableException extends Exception {
        StateUnreadableException(IOException cause) {
            super("the state store cannot be read: " + cause.getMessage(), cause);
        }
    }

    /** One plugin's keys in the server file, and in a metastore's entry. */
    public record Keys(List<DeclaredKey> server, List<DeclaredKey> metastore) {}
}
