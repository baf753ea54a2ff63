package dev.wdproxy.spi;

import org.jspecify.annotations.Nullable;

/**
 * A database or table that a call or reply names. All names are trimmed and in lower case. The runtime creates it, and
 * it is immutable.
 *
 * @param table null if the target is the database itself, or an object in it that is not a table
 * @param isWritten true if the call changes this object. The parent table of a foreign key, for example, is only read
 */
public record Target(
        String catalog, String database, @Nullable String table, boolean isWritten) {
    /** The catalog that is assumed for a name without one. */
    public static final String DEFAULT_CATALOG = "hive";

    /** This target's database. */
    public Target withoutTable() {
        return new Target(catalog, database, null, isWritten);
    }

    /**
     * The database name to pass to a method that has no catalog parameter: {@code @catalog#database}, or the plain name
     * if the catalog is the default.
     */
    public String markedDatabase() {
        return catalog.equals(DEFAULT_CATALOG) ? database : "@" + catalog + "#" + database;
    }

    /** {@code database} or {@code database.table}. */
    public String qualifiedName() {
        return table == null ? database : database + "." + table;
    }
}
