package dev.wdproxy.plugin.views.sql;

import org.jspecify.annotations.Nullable;

/**
 * A database that a query names, in a table, a function or a column. Names are canonical.
 *
 * @param catalog the engine's catalog that stands before it; null if that is the view's default
 * @param catalogMayBeDatabase whether it reads as {@code database.table.snapshots} just as well
 */
public record Reference(@Nullable String catalog, String database, boolean catalogMayBeDatabase) {}
