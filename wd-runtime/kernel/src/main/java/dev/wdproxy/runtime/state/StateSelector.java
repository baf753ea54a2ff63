package dev.wdproxy.runtime.state;

import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Section;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateProvider;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Picks the state store of a process. */
public final class StateSelector {
    private StateSelector() {}

    /** The store that a plugin provides, or else the state file. */
    public static StateBackend of(List<Plugin> plugins, Section root, ServerSettings settings, Path home) {
        Map<String, StateBackend> provided = new TreeMap<>();
        for (Plugin plugin : plugins) {
            if (plugin instanceof StateProvider provider
                    && !settings.disabledPlugins().contains(plugin.name())) {
                try {
                    provider.provide(root).ifPresent(backend -> provided.put(plugin.name(), backend));
                } catch (Section.Unreadable e) {
                    // The first chain reports the mistakes, together with all others.
                }
            }
        }
        if (provided.size() > 1) {
            throw new ConfigurationException("plugins " + provided.keySet() + " each provide a state store");
        }
        return provided.values().stream().findFirst().orElseGet(() -> new StateFile(directory(settings, home)));
    }

    public static Path directory(ServerSettings settings, Path home) {
        return settings.stateDir().orElseGet(() -> home.resolve("state"));
    }
}
