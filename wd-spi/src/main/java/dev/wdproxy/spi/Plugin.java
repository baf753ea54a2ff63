package dev.wdproxy.spi;

import java.util.Locale;
import java.util.Set;

/**
 * A feature of wd. Plugin authors implement it with a public no-argument constructor, and name the class in
 * {@code META-INF/services/dev.wdproxy.spi.Plugin}.
 *
 * <p>{@link #configure} runs on one thread, at start and again whenever the configuration changes, while calls may still
 * run through what the last time registered. So keep what it builds in the interceptors, not in fields.
 */
@FunctionalInterface
public interface Plugin {
    /**
     * Reads this plugin's keys and registers its interceptors. It also runs for {@code wd check}, so anything that
     * opens a connection or starts a thread belongs in {@link PluginContext#onStart}. A throw stops the start.
     */
    void configure(PluginContext context);

    /** The name in messages and {@code disabled-plugins}; {@code write-freeze} for {@code WriteFreeze[Plugin]}. */
    default String name() {
        return getClass()
                .getSimpleName()
                .replaceFirst("(?<=.)Plugin$", "")
                .replaceAll("(?<=[a-z0-9])(?=[A-Z])", "-")
                .toLowerCase(Locale.ROOT);
    }

    /** Plugins that, if installed, see a call after this one within a stage. Otherwise the order is by name. */
    default Set<String> runsBefore() {
        return Set.of();
    }

    /** Plugins that, if installed, see a call before this one within a stage. */
    default Set<String> runsAfter() {
        return Set.of();
    }
}
