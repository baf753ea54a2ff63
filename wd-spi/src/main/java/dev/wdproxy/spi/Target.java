package dev.wdproxy.spi;

import org.jspecify.annotations.Nullable;

/**
 * A database, or a table of one, that a message names. All names are trimmed and in lower case. The runtime makes it;
 * it is immutable.
 *
 * @param table null if the database itself, or something in it other than a table, is meant
 * @param isWritten whether the call changes it; a foreign key's parent, for one, is only read
 */
public record Target(
        String catalog, String database, @Nullable String table, boolean isWritten) {
    /** The catalog of a name that has none. */
    public static final String DEFAULT_CATALOG = "hive";

    /** The database alone. */
    public Target withoutTable() {
        return new Target(catalog, database, null, isWritten);
    }

    /** The database as the flat methods take it: {@code @catalog#database}, unless the catalog is the default. */
    public String markedDatabase() {
        return catalog.equals(DEFAULT_CATALOG) ? database : "@" + catalog + "#" + database;
    }

    /** {@code database} or {@code database.table}. */
    public String qualifiedName() {
        return table == null ? database : database + "." + table;
    }
}
