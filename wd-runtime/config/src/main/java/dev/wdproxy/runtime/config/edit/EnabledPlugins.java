package dev.wdproxy.runtime.config.edit;

import dev.wdproxy.spi.config.Loosening;
import dev.wdproxy.spi.naming.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The plugins that a configuration disables, and those that it lets open a way in or allow writes.
 *
 * @param serving the plugins that have an HTTP path
 * @param services the plugins that run a service
 */
public record EnabledPlugins(
        Set<String> disabled, Set<String> serving, Set<String> services, Set<String> writePolicies, boolean unguarded) {

    /** Finds the edits of {@code disabled-plugins} that allow more. Enabling most plugins does not. */
    public static List<Loosening> compare(EnabledPlugins before, EnabledPlugins after) {
        List<Loosening> found = new ArrayList<>();
        for (String plugin : before.disabled) {
            String text = "deletes " + Names.quoted(plugin) + " from disabled-plugins, which ";
            if (after.serving.contains(plugin)) {
                found.add(Loosening.deletion(text + "opens its HTTP paths"));
            } else if (after.services.contains(plugin)) {
                found.add(Loosening.deletion(text + "starts its service"));
            } else if (after.writePolicies.contains(plugin) && before.writePolicies.isEmpty() && !before.unguarded) {
                found.add(Loosening.grant(text + "lets it allow writes"));
            }
        }
        return found;
    }
}
