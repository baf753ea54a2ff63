package dev.wdproxy.runtime.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says which plugin an operator lacks. The distribution generates the table from its plugins, and puts it on the class
 * path. An embedder has none: the same mistakes stop the start, and their messages name no plugin.
 */
public final class PluginHints {
    /** Each line has a kind ({@code server}, {@code metastore}, {@code hive} or {@code feature}), a name and a plugin. */
    public static final String RESOURCE = "META-INF/wd/plugin-hints.txt";

    /** The lines of keys also have an {@link UnownedKeys.Rule}. */
    static final List<List<String>> ROWS = read(PluginHints.class.getResource("/" + RESOURCE));

    private PluginHints() {}

    /** What the runtime leaves to a plugin, and can tell is missing. */
    public enum Feature {
        ROUTING,
        WRITE_POLICY,
        READ_ONLY_ENDPOINT,
        EXPRESSION_TRANSLATION
    }

    public static Optional<String> providerOf(Feature feature) {
        return find("feature", feature.name()).stream().findFirst();
    }

    /** The end of a message, such as {@code ; install NAME}; empty if no plugin is known. */
    public static String install(Feature feature) {
        return providerOf(feature).map(plugin -> "; install " + plugin).orElse("");
    }

    /** The plugins that have this name, or a key under it. */
    static List<String> find(String kind, String name) {
        return ROWS.stream()
                .filter(row -> row.get(0).equals(kind) && (row.get(1) + ".").startsWith(name + "."))
                .map(row -> row.get(2))
                .distinct()
                .toList();
    }

    /** The words of each line of a table. */
    static List<List<String>> read(@Nullable URL table) {
        try {
            return (table == null ? List.<String>of() : Resources.readLines(table, UTF_8))
                    .stream()
                            .filter(line -> !line.isBlank() && !line.startsWith("#"))
                            .map(Splitter.on(' ')::splitToList)
                            .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
