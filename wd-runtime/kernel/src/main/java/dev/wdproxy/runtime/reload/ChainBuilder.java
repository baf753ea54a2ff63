package dev.wdproxy.runtime.reload;

import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.FederationChanges;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.config.SourceText;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.config.edit.EnabledPlugins;
import dev.wdproxy.runtime.config.edit.Snapshot;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.runtime.generation.GenerationFactory;
import dev.wdproxy.spi.Plugin;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Builds a chain from the configuration files: at the start, at each reload, and for commands such as {@code check}. */
public final class ChainBuilder {
    private final Sources sources;
    private final List<Plugin> plugins;
    private final GenerationFactory factory;

    public ChainBuilder(Sources sources, List<Plugin> plugins, GenerationFactory factory) {
        this.sources = sources;
        this.plugins = plugins;
        this.factory = factory;
    }

    /** Reads the files. */
    public List<SourceText> read() {
        return sources.files().stream().map(SourceText::of).toList();
    }

    /**
     * Builds a chain that is configured but not started. The caller closes it.
     *
     * @param changes given the names of the metastores in the files, returns the admin API's changes
     * @throws ConfigurationException with every mistake that was found
     */
    public Built configure(List<SourceText> files, Function<Set<String>, FederationChanges> changes) {
        Configuration configuration = new Configuration(sources.with(files));
        Set<String> inFiles = MetastoreEntry.namesInFile(configuration.root());
        FederationChanges applied = changes.apply(inFiles);
        Generation generation = factory.configure(configuration, applied, plugins);
        configuration.root().compareEdits("disabled-plugins", enabledIn(generation), EnabledPlugins::compare);
        return new Built(generation, new Snapshot(files, configuration), inFiles, applied);
    }

    /** A chain, and what it was made from. */
    public record Built(
            Generation generation, Snapshot snapshot, Set<String> namesInFiles, FederationChanges changes) {}

    private static EnabledPlugins enabledIn(Generation generation) {
        ServerSettings settings = generation.serverSection().read(ServerSettings.class);
        return new EnabledPlugins(
                settings.disabledPlugins(),
                generation.serving(),
                Set.copyOf(generation.services().keySet()),
                generation.writePolicies(),
                settings.unguarded());
    }
}
