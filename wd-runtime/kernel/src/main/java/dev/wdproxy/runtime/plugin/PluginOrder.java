package dev.wdproxy.runtime.plugin;

import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.spi.Plugin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Orders plugins by what they declare, and then by name. The order in which they were found never counts. */
public final class PluginOrder {
    private PluginOrder() {}

    public static List<Plugin> of(List<Plugin> plugins) {
        Map<String, Plugin> waiting = new TreeMap<>();
        for (Plugin plugin : plugins) {
            Plugin namesake = waiting.put(plugin.name(), plugin);
            if (namesake != null) {
                throw new ConfigurationException("two plugins are named '" + plugin.name() + "': "
                        + namesake.getClass().getName() + " and "
                        + plugin.getClass().getName());
            }
        }
        List<Plugin> ordered = new ArrayList<>();
        while (!waiting.isEmpty()) {
            Plugin next = waiting.values().stream()
                    .filter(plugin -> waiting.values().stream().noneMatch(other -> precedes(other, plugin)))
                    .findFirst()
                    .orElseThrow(() -> new ConfigurationException(
                            "the orders that these plugins declare contradict each other: " + waiting.keySet()));
            ordered.add(next);
            waiting.remove(next.name());
        }
        return ordered;
    }

    private static boolean precedes(Plugin first, Plugin second) {
        return first.runsBefore().contains(second.name()) || second.runsAfter().contains(first.name());
    }
}
