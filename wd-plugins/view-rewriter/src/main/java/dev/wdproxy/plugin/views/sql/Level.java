package dev.wdproxy.plugin.views.sql;

import org.jspecify.annotations.Nullable;

/** How far the scanner has come within one pair of brackets, or outside all of them. */
final class Level {
    /** The clauses differ in what follows a comma. */
    enum Clause {
        WITH,
        FROM,
        /** Rows, up to the alias of their table. */
        VALUES,
        /** The names of columns, or else a qualified table. */
        LATERAL_VIEW,
        OTHER
    }

    final String closer;

    /** Whether it stands where a table does, so that an alias may follow it. */
    boolean isRelation;

    /** Whether it holds the arguments of a function such as {@code EXTRACT(year FROM x)}. */
    boolean fromIsArgument;

    /** The table function whose arguments it lies in. */
    @Nullable
    TableFunction function;

    /** What each SELECT at this level lies within. */
    Scope base;

    Scope scope;
    Clause clause = Clause.OTHER;
    boolean expectsTable;
    boolean hasQuery;

    /** Whether a SELECT has begun and is yet to have its FROM. */
    boolean awaitsFrom;

    boolean isRecursive;

    /** The common table that is being defined. Unless it is recursive, its own query does not see it. */
    @Nullable
    String defining;

    Level(String closer, Scope scope) {
        this.closer = closer;
        this.scope = scope;
        base = scope;
    }

    void enter(Clause next) {
        clause = next;
        expectsTable = next == Clause.FROM;
    }

    void beginQuery() throws UnreadableSqlException {
        scope = new Scope(base);
        hasQuery = true;
        fromIsArgument = false;
    }
}
