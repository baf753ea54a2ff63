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
 * The part that a plugin plays under one configuration.
 *
 * @param reason why it counts as that
 */
record PluginRole(Kind kind, String reason) {
    /** The weightiest first. */
    enum Kind {
        /** It refuses or hides. */
        GUARD,
        /** Without it, the files would be refused or calls answered otherwise. */
        NEEDED,
        /** It runs, but nothing asks for it and no client would miss it. */
        OBSERVER,
        IDLE
    }

    boolean isNeeded() {
        return kind == Kind.GUARD || kind == Kind.NEEDED;
    }

    /**
     * Goes by what the plugin registered, so it holds for plugins that wd has never heard of.
     *
     * @param keysAreOff whether its keys pass without it, as one that is false or empty may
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
        if (stages.stream().anyMatch(stage -> stage != Stage.OBSERVE)) {
            return new PluginRole(Kind.NEEDED, "it routes or changes calls, with no key set");
        }
        return stages.isEmpty() && !chain.generation().serving().contains(plugin)
                ? new PluginRole(Kind.IDLE, "it has nothing to do")
                : new PluginRole(Kind.OBSERVER, "it observes calls or serves HTTP, with no key set");
    }
}
