package dev.wdproxy.runtime.cli;

import dev.wdproxy.runtime.backend.ContextLoader;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.command.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import picocli.CommandLine;

/** The commands that plugins add to {@code bin/wd}. A mistake in one plugin leaves the other commands usable. */
final class PluginCommands {
    private final Map<String, PluginCommand> commands = new TreeMap<>();
    private final Set<String> ambiguous = new TreeSet<>();
    private final List<String> problems = new ArrayList<>();

    private PluginCommands() {}

    /** Collects the plugins' commands, except those whose names clash or whose declarations are wrong. */
    static PluginCommands of(List<Plugin> plugins, Set<String> builtIn) {
        PluginCommands found = new PluginCommands();
        for (Plugin plugin : plugins) {
            ContextLoader scope = new ContextLoader(plugin.getClass().getClassLoader());
            try (scope) {
                for (Command command : plugin.commands()) {
                    found.add(new PluginCommand(plugin, command, plugins), builtIn);
                }
            } catch (RuntimeException | LinkageError e) {
                found.problems.add("the commands of plugin '" + plugin.name() + "' cannot be used: " + e);
            }
        }
        found.commands.keySet().removeAll(found.ambiguous);
        return found;
    }

    /**
     * Adds the installed plugins' commands to a command line, and prints a warning for each mistake.
     *
     * @param wanted the command that the operator typed
     * @throws ConfigurationException if that is one of the plugins' commands, and cannot run
     */
    static void install(CommandLine wd, String wanted) {
        List<String> brokenFolders = new ArrayList<>();
        List<Plugin> plugins = Installation.loadablePlugins(brokenFolders::add);
        PluginCommands found = of(plugins, wd.getSubcommands().keySet());
        if (found.ambiguous.contains(wanted)) {
            throw new ConfigurationException(found.problems);
        } else if (found.commands.containsKey(wanted)) {
            // Without a plugin, the files might seem to have mistakes, or no TLS.
            if (!brokenFolders.isEmpty()) {
                throw new ConfigurationException(brokenFolders);
            }
        } else {
            brokenFolders.forEach(problem -> Output.warn(wd, problem));
            found.problems.forEach(problem -> Output.warn(wd, problem));
        }
        found.commands.forEach((name, command) -> wd.addSubcommand(name, command.spec));
    }

    private void add(PluginCommand command, Set<String> builtIn) {
        String name = command.spec.name();
        if (builtIn.contains(name)) {
            problems.add("the command '" + name + "' of plugin '" + command.plugin.name()
                    + "' is ignored, since wd has one of that name");
            return;
        }
        PluginCommand other = commands.putIfAbsent(name, command);
        if (other != null) {
            ambiguous.add(name);
            problems.add("plugins '" + other.plugin.name() + "' and '" + command.plugin.name()
                    + "' both have the command '" + name + "', so neither runs; remove one of them");
        }
    }

    List<String> problems() {
        return problems;
    }
}
