package dev.wdproxy.runtime.assembly;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.generation.IdleChain;
import dev.wdproxy.runtime.loader.PluginLoader;
import dev.wdproxy.runtime.loader.PluginLoader.Folder;
import dev.wdproxy.runtime.plugin.PluginOrder;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.naming.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The folders that go into an archive.
 *
 * @param chosen each with the reason
 * @param warnings one for each plugin that is left out and would have done something
 */
record Selection(Map<Folder, String> chosen, List<String> warnings) {
    static Selection of(AssemblyRequest order, List<Folder> installed, List<Folder> own) {
        Set<String> replaced = own.stream().map(Folder::name).collect(Collectors.toSet());
        List<Folder> all = Stream.concat(
                        installed.stream().filter(folder -> !replaced.contains(folder.name())), own.stream())
                .toList();
        List<Plugin> plugins = PluginOrder.of(PluginLoader.pluginsOf(all));
        requireKnown(order, plugins.stream().map(Plugin::name).sorted().toList());
        Map<String, PluginRole> parts = parts(order, plugins);

        Map<Folder, String> chosen = new LinkedHashMap<>();
        List<String> warnings = new ArrayList<>();
        installed.stream()
                .filter(folder -> replaced.contains(folder.name()))
                .forEach(folder -> warnings.add("your own '" + folder.name() + "' replaces the installed one"));
        for (Folder folder : all) {
            List<String> names = folder.plugins().stream().map(Plugin::name).toList();
            Optional<String> reason = own.contains(folder)
                    ? Optional.of("your own")
                    : names.stream()
                            .flatMap(name -> reasonFor(name, order, parts).stream())
                            .findFirst();
            reason.ifPresent(text -> chosen.put(folder, text));
            for (String name : names) {
                if (reason.isEmpty()) {
                    leaveOut(name, requireNonNull(parts.get(name)), order).ifPresent(warnings::add);
                } else if (order.without().contains(name)) {
                    throw new ConfigurationException("--without names '" + name + "', but its folder '" + folder.name()
                            + "' is to go in: " + reason.get());
                }
            }
        }
        return new Selection(chosen, warnings);
    }

    private static void requireKnown(AssemblyRequest order, List<String> known) {
        List<String> unknown = Stream.of(order.exactly().orElse(Set.of()), order.with(), order.without())
                .flatMap(Set::stream)
                .filter(name -> !known.contains(name))
                .map(name -> "no plugin is named " + Names.quoted(name) + "; there are " + String.join(", ", known))
                .toList();
        if (!unknown.isEmpty()) {
            throw new ConfigurationException(unknown);
        }
    }

    private static Map<String, PluginRole> parts(AssemblyRequest order, List<Plugin> plugins) {
        Map<String, PluginRole> parts = new HashMap<>();
        if (order.configuration().isPresent()) {
            try (DryRun run = new DryRun(order.configuration().get(), plugins, order.home())) {
                IdleChain chain = run.chain();
                for (Plugin plugin : plugins) {
                    parts.put(
                            plugin.name(),
                            PluginRole.of(plugin.name(), chain, () -> passesWithout(plugin, plugins, chain, order)));
                }
                return parts;
            } catch (ConfigurationException e) {
                // With names given, the mistake may be that of a plugin which stays out. The result is checked anyway.
                if (order.exactly().isEmpty()) {
                    throw e;
                }
            }
        }
        // Without what the admin API has added to this installation, which no plugin could serve by itself.
        Sources bare = new Sources(
                DryRun.bare().files(),
                Map.of("yaml-storage.overwrite-config-on-shutdown", "false"),
                Map.of(),
                Map.of());
        for (Plugin plugin : plugins) {
            try (DryRun run = new DryRun(bare, List.of(plugin), order.home())) {
                parts.put(plugin.name(), PluginRole.of(plugin.name(), run.chain(), () -> false));
            } catch (ConfigurationException e) {
                parts.put(
                        plugin.name(),
                        new PluginRole(PluginRole.Kind.NEEDED, "it requires keys, so it may be a guard"));
            }
        }
        return parts;
    }

    /** Whether the files are valid without it, and no further key is then ignored. */
    private static boolean passesWithout(Plugin plugin, List<Plugin> plugins, IdleChain whole, AssemblyRequest order) {
        List<Plugin> others = plugins.stream()
                .filter(other -> !other.name().equals(plugin.name()))
                .toList();
        try (DryRun run = new DryRun(order.configuration().orElseThrow(), others, order.home())) {
            return run.chain()
                    .generation()
                    .ignoredKeys()
                    .equals(whole.generation().ignoredKeys());
        } catch (ConfigurationException e) {
            return false;
        }
    }

    private static Optional<String> reasonFor(String name, AssemblyRequest order, Map<String, PluginRole> parts) {
        if (order.with().contains(name) || order.exactly().orElse(Set.of()).contains(name)) {
            return Optional.of("named");
        }
        return Optional.ofNullable(parts.get(name))
                .filter(part -> order.exactly().isEmpty()
                        && part.isNeeded()
                        && !order.without().contains(name))
                .map(PluginRole::reason);
    }

    private static Optional<String> leaveOut(String name, PluginRole part, AssemblyRequest order) {
        if (part.kind() != PluginRole.Kind.GUARD) {
            return Optional.of("'" + name + "' is left out, although " + part.reason())
                    .filter(any -> part.kind() != PluginRole.Kind.IDLE);
        }
        String text = "the guard '" + name + "' is left out, although " + part.reason();
        if (order.configuration().isPresent() && !order.without().contains(name)) {
            throw new ConfigurationException(text + "; name it in --plugins, or confirm with --without=" + name);
        }
        return Optional.of(text);
    }
}
