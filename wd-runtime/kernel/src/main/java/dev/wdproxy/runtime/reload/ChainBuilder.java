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

/** The one way from the files to a chain, for the start, for every reload, and for the commands that only look. */
public final class ChainBuilder {
    private final Sources sources;
    private final List<Plugin> plugins;
    private final GenerationFactory factory;

    public ChainBuilder(Sources sources, List<Plugin> plugins, GenerationFactory factory) {
        this.sources = sources;
        this.plugins = plugins;
        this.factory = factory;
    }

    /** The sources as they are now. */
    public List<SourceText> read() {
        return sources.files().stream().map(SourceText::of).toList();
    }

    /**
     * A chain that is configured and not started. The caller closes it.
     *
     * @param changes gets the names of the files' metastores, and says what the admin API has done to them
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

    /** Most plugins refuse things or wait for their keys, so that enabling them allows no more. */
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
