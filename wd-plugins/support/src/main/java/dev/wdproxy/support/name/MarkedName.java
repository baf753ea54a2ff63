package dev.wdproxy.support.name;

import dev.wdproxy.spi.naming.Names;
import org.jspecify.annotations.Nullable;

/**
 * A database name or pattern, which clients of Hive 3 and later write as {@code @catalog#name}. {@code @catalog#} has no
 * name, and {@code @catalog#!} has the empty name.
 *
 * @param catalog null if the text has no marker
 * @param name null if the text is only a marker
 */
public record MarkedName(@Nullable String catalog, @Nullable String name) {
    /** Splits a text. Both parts are trimmed and in lower case. */
    public static MarkedName parse(String text) {
        String canonical = Names.canonical(text);
        int separator = isMarked(canonical) ? canonical.indexOf('#') : -1;
        if (separator < 0) {
            return new MarkedName(null, canonical);
        }
        String name = canonical.substring(separator + 1).trim();
        return new MarkedName(
                canonical.substring(1, separator).trim(), name.isEmpty() ? null : name.equals("!") ? "" : name);
    }

    /** Joins the parts as Hive's clients do. Without a catalog, the result is the name alone. */
    public static String format(@Nullable String catalog, @Nullable String name) {
        if (catalog == null) {
            return name == null ? "" : name;
        }
        return "@" + catalog + "#" + (name == null ? "" : name.isEmpty() ? "!" : name);
    }

    /** True if Hive would look for a catalog in the text. */
    public static boolean isMarked(String text) {
        return text.startsWith("@");
    }

    /** False if a metastore could split the text differently, and so reach another database. */
    public boolean isUnambiguous() {
        return name == null || !(isMarked(name) || (catalog != null && (name.contains("#") || name.endsWith("!"))));
    }

    public MarkedName withName(String other) {
        return new MarkedName(catalog, other);
    }

    @Override
    public String toString() {
        return format(catalog, name);
    }
}
