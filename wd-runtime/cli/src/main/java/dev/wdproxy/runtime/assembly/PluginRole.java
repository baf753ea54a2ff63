package dev.wdproxy.runtime.assembly;

import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.config.Section;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.generation.IdleChain;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Operations;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a plugin does under one configuration, which decides whether it goes into an archive.
 *
 * @param reason why it is of that kind
 */
record PluginRole(Kind kind, String reason) {
    /** From the most important to the least. */
    enum Kind {
        /** It refuses calls or hides objects. */
        GUARD,
        /** Without it, the files would be invalid or calls would get other answers. */
        NEEDED,
        /** It only observes calls or serves HTTP, and none of its keys is set. */
        OBSERVER,
        IDLE
    }

    boolean isNeeded() {
        return kind == Kind.GUARD || kind == Kind.NEEDED;
    }

    /**
     * Classifies a plugin by what it registered, so this works for any plugin.
     *
     * @param keysAreOff whether the files are valid without the plugin, as they may be if its keys are false or empty
     */
    static PluginRole of(String plugin, IdleChain chain, BooleanSupplier keysAreOff) {
        Set<Stage> stages = chain.links().stream()
                .filter(link -> link.owner() != null && link.owner().name().equals(plugin))
                .filter(link -> Operations.all().stream().anyMatch(link.operations()))
                .map(Link::stage)
                .collect(Collectors.toSet());
        if (chain.generation().writePolicies().contains(plugin)) {
            return new PluginRole(Kind.GUARD, "it decides which writes are allowed");
        }
        if (stages.contains(Stage.GUARD) || stages.contains(Stage.ADMIT)) {
            return new PluginRole(Kind.GUARD, "it refuses calls or hides objects");
        }
        Section root = chain.generation().serverSection();
        Optional<String> key = Stream.concat(
                        Stream.of(root),
                        chain.generation().metastores().stream().map(MetastoreEntry::section))
                .flatMap(section -> section.declaredKeys().stream()
                        .filter(declared -> declared.owner().equals(plugin) && !section.lacks(declared.key()))
                        .map(declared -> declared.key() + " is set at " + section.locate(declared.key())))
                .findFirst();
        boolean hasLayer = chain.generation().transports().hasLayerOf(plugin);
        if (key.isPresent() && (hasLayer || !stages.isEmpty() || !keysAreOff.getAsBoolean())) {
            return new PluginRole(Kind.NEEDED, key.get());
        }
        if (root.read(ServerSettings.class).disabledPlugins().contains(plugin)) {
            return new PluginRole(Kind.NEEDED, "disabled-plugins names it, and may name only what is installed");
        }
        if (hasLayer) {
            return new PluginRole(Kind.NEEDED, "it adds a layer to connections");
        }
        if (chain.generation().services().containsKey(plugin)) {
            return new PluginRole(Kind.NEEDED, "it runs a service");
        }
        if (chain.generation().publishes(plugin)) {
            return new PluginRole(Kind.NEEDED, "it publishes something for other plugins");
        }
        if (stages.stream().anyMatch(stage -> stage != Stage.OBSERVE)) {
            return new PluginRole(Kind.NEEDED, "it routes or changes calls, with no key set");
        }
        return stages.isEmpty() && !chain.generation().serving().contains(plugin)
                ? new PluginRole(Kind.IDLE, "it has nothing to do")
                : new PluginRole(Kind.OBSERVER, "it observes calls or serves HTTP, with no key set");
    }
}
