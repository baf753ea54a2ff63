package dev.wdproxy.spi;

import dev.wdproxy.spi.command.Command;
import java.util.List;
import java.util.Set;

/**
 * The entry point of a plugin. Implement it in a class with a public no-argument constructor, and name that class in
 * {@code META-INF/services/dev.wdproxy.spi.Plugin}.
 *
 * <p>{@link #configure} runs on one thread, at start and again at each reload. During a reload, calls may still be
 * running through the interceptors from the previous configuration. So keep the state that {@code configure} builds in
 * the interceptors, not in fields of the plugin.
 */
@FunctionalInterface
public interface Plugin {
    /**
     * Reads this plugin's keys and registers its interceptors. It also runs for {@code wd check}, so open connections
     * and start threads in {@link PluginContext#onStart}, not here. If it throws, wd does not start, or a reload keeps
     * the old chain.
     */
    void configure(PluginContext context);

    /**
     * The plugin's name in messages and in {@code disabled-plugins}. By default it comes from the class name:
     * {@code WriteFreeze} and {@code WriteFreezePlugin} both give {@code write-freeze}.
     */
    default String name() {
        return DefaultPluginNames.CACHE.get(getClass());
    }

    /**
     * The names of plugins that this one must run before, within each stage. Names that are not installed are ignored.
     * Otherwise plugins run in order of name.
     */
    default Set<String> runsBefore() {
        return Set.of();
    }

    /**
     * The names of plugins that this one must run after, within each stage. Names that are not installed are ignored.
     */
    default Set<String> runsAfter() {
        return Set.of();
    }

    /**
     * This plugin's subcommands of {@code bin/wd}. The command line calls this without {@link #configure}, also for
     * {@code --help}, so it must be quick and read no file. If it throws, wd prints a warning.
     */
    default List<Command> commands() {
        return List.of();
    }
}
