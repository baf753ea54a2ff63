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
 * @param chosen the folders, each with the reason for including it
 * @param warnings one for each plugin that is left out and would have done something
 */
record Selection(Map<Folder, String> chosen, List<String> warnings) {
    static Selection of(AssemblyRequest request, List<Folder> installed, List<Folder> own) {
        Set<String> replaced = own.stream().map(Folder::name).collect(Collectors.toSet());
        List<Folder> all = Stream.concat(
                        installed.stream().filter(folder -> !replaced.contains(folder.name())), own.stream())
                .toList();
        List<Plugin> plugins = PluginOrder.of(PluginLoader.pluginsOf(all));
        requireKnown(request, plugins.stream().map(Plugin::name).sorted().toList());
        Map<String, PluginRole> roles = roles(request, plugins);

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
                            .flatMap(name -> reasonFor(name, request, roles).stream())
                            .findFirst();
            reason.ifPresent(text -> chosen.put(folder, text));
            for (String name : names) {
                if (reason.isEmpty()) {
                    warningFor(name, requireNonNull(roles.get(name)), request).ifPresent(warnings::add);
                } else if (request.without().contains(name)) {
                    throw new ConfigurationException("--without names '" + name + "', but its folder '" + folder.name()
                            + "' is to go in: " + reason.get());
                }
            }
        }
        return new Selection(chosen, warnings);
    }

    private static void requireKnown(AssemblyRequest request, List<String> known) {
        List<String> unknown = Stream.of(request.exactly().orElse(Set.of()), request.with(), request.without())
                .flatMap(Set::stream)
                .filter(name -> !known.contains(name))
                .map(name -> "no plugin is named " + Names.quoted(name) + "; there are " + String.join(", ", known))
                .toList();
        if (!unknown.isEmpty()) {
            throw new ConfigurationException(unknown);
        }
    }

    private static Map<String, PluginRole> roles(AssemblyRequest request, List<Plugin> plugins) {
        Map<String, PluginRole> roles = new HashMap<>();
        if (request.configuration().isPresent()) {
            try (DryRun run = new DryRun(request.configuration().get(), plugins, request.home())) {
                IdleChain chain = run.chain();
                for (Plugin plugin : plugins) {
                    roles.put(
                            plugin.name(),
                            PluginRole.of(plugin.name(), chain, () -> isValidWithout(plugin, plugins, chain, request)));
                }
                return roles;
            } catch (ConfigurationException e) {
                // The mistake may come from a plugin that --plugins leaves out. The staged result is checked later.
                if (request.exactly().isEmpty()) {
                    throw e;
                }
            }
        }
        // Ignores metastores added through the admin API: a single plugin could not serve them.
        Sources bare = new Sources(
                DryRun.bare().files(),
                Map.of("yaml-storage.overwrite-config-on-shutdown", "false"),
                Map.of(),
                Map.of());
        for (Plugin plugin : plugins) {
            try (DryRun run = new DryRun(bare, List.of(plugin), request.home())) {
                roles.put(plugin.name(), PluginRole.of(plugin.name(), run.chain(), () -> false));
            } catch (ConfigurationException e) {
                roles.put(
                        plugin.name(),
                        new PluginRole(PluginRole.Kind.NEEDED, "it requires keys, so it may be a guard"));
            }
        }
        return roles;
    }

    /** True if the files are valid without the plugin, and no additional key is ignored. */
    private static boolean isValidWithout(
            Plugin plugin, List<Plugin> plugins, IdleChain whole, AssemblyRequest request) {
        List<Plugin> others = plugins.stream()
                .filter(other -> !other.name().equals(plugin.name()))
                .toList();
        try (DryRun run = new DryRun(request.configuration().orElseThrow(), others, request.home())) {
            return run.chain()
                    .generation()
                    .ignoredKeys()
                    .equals(whole.generation().ignoredKeys());
        } catch (ConfigurationException e) {
            return false;
        }
    }

    private static Optional<String> reasonFor(String name, AssemblyRequest request, Map<String, PluginRole> roles) {
        if (request.with().contains(name) || request.exactly().orElse(Set.of()).contains(name)) {
            return Optional.of("named");
        }
        return Optional.ofNullable(roles.get(name))
                .filter(role -> request.exactly().isEmpty()
                        && role.isNeeded()
                        && !request.without().contains(name))
                .map(PluginRole::reason);
    }

    private static Optional<String> warningFor(String name, PluginRole role, AssemblyRequest request) {
        if (role.kind() != PluginRole.Kind.GUARD) {
            return Optional.of("'" + name + "' is left out, although " + role.reason())
                    .filter(any -> role.kind() != PluginRole.Kind.IDLE);
        }
        String text = "the guard '" + name + "' is left out, although " + role.reason();
        if (request.configuration().isPresent() && !request.without().contains(name)) {
            throw new ConfigurationException(text + "; name it in --plugins, or confirm with --without=" + name);
        }
        return Optional.of(text);
    }
}
