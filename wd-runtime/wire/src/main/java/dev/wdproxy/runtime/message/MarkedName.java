package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.naming.Names;
import org.jspecify.annotations.Nullable;

/**
 * A database name or pattern, which clients of Hive 3 and later write {@code @catalog#name}. There, {@code @catalog#}
 * means no name and {@code @catalog#!} the empty one.
 *
 * @param catalog null if the text had no marker
 * @param name canonical
 */
record MarkedName(@Nullable String catalog, @Nullable String name) {
    static MarkedName parse(String text) {
        String canonical = Names.canonical(text);
        int separator = canonical.startsWith("@") ? canonical.indexOf('#') : -1;
        if (separator < 0) {
            return new MarkedName(null, canonical);
        }
        String name = canonical.substring(separator + 1).trim();
        return new MarkedName(
                canonical.substring(1, separator).trim(), name.isEmpty() ? null : name.equals("!") ? "" : name);
    }

    /** False if a metastore could take it apart in another way than wd has, and so reach another database. */
    boolean isUnambiguous() {
        return name == null
                || !(name.startsWith("@") || (catalog != null && (name.contains("#") || name.endsWith("!"))));
    }

    MarkedName withName(String other) {
        return new MarkedName(catalog, other);
    }

    @Override
    public String toString() {
        if (catalog == null) {
            return name == null ? "" : name;
        }
        return "@" + catalog + "#" + (name == null ? "" : name.isEmpty() ? "!" : name);
    }
}
