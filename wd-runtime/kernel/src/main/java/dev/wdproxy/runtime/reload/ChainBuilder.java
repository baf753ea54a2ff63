package dev.wdproxy.runtime.reload;

import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.FederationChanges;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.config.SourceText;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.config.edit.Snapshot;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.runtime.generation.GenerationFactory;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.config.Loosening;
import dev.wdproxy.spi.naming.Names;
import java.util.ArrayList;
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
        configuration.root().compareEdits("disabled-plugins", Enabled.of(generation), Enabled::compare);
        return new Built(generation, new Snapshot(files, configuration), inFiles, applied);
    }

    /** A chain, and what it was made from. */
    public record Built(
            Generation generation, Snapshot snapshot, Set<String> namesInFiles, FederationChanges changes) {}

    /** Finds the edits of {@code disabled-plugins} that allow more. Enabling most plugins does not. */
    private record Enabled(
            Set<String> disabled,
            Set<String> serving,
            Set<String> services,
            Set<String> writePolicies,
            boolean unguarded) {
        static Enabled of(Generation generation) {
            ServerSettings settings = generation.serverSection().read(ServerSettings.class);
            return new Enabled(
                    settings.disabledPlugins(),
                    generation.serving(),
                    Set.copyOf(generation.services().keySet()),
                    generation.writePolicies(),
                    settings.unguarded());
        }

        static List<Loosening> compare(Enabled before, Enabled after) {
            List<Loosening> found = new ArrayList<>();
            for (String plugin : before.disabled) {
                String text = "deletes " + Names.quoted(plugin) + " from disabled-plugins, which ";
                if (after.serving.contains(plugin)) {
                    found.add(Loosening.deletion(text + "opens its HTTP paths"));
                } else if (after.services.contains(plugin)) {
                    found.add(Loosening.deletion(text + "starts its service"));
                } else if (after.writePolicies.contains(plugin)
                        && before.writePolicies.isEmpty()
                        && !before.unguarded) {
                    found.add(Loosening.grant(text + "lets it allow writes"));
                }
            }
            return found;
        }
    }
}
