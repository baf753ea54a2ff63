package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.operation.ExpressionFormat;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import org.apache.thrift.TException;

/** Visits the names in a message, and may change them. Compound strings, such as {@code db.table}, are split first. */
@FunctionalInterface
interface NameVisitor {
    /**
     * Returns the name to use in place of {@code text}.
     *
     * @param role {@code DATABASE}, {@code TABLE}, {@code CATALOG} or {@code DATABASE_PATTERN}
     * @param field the field in which the name was found
     */
    String name(Role role, Field field, String text) throws TException;

    /** True to visit tables and catalogs too. If false, only databases and database patterns are decoded. */
    default boolean wantsTablesAndCatalogs() {
        return false;
    }

    /**
     * Called when a struct or a compound string begins. The names up to the matching {@link #leave} belong together.
     */
    default void enter(boolean referenced) {}

    default void leave() throws TException {}

    /** Called before a string field with a role is read, with its position. The string may be a compound one. */
    default void text(Role role, long position) {}

    /** Called for a qualified name with more than one dot, which different parts of Hive split differently. */
    default void ambiguous(Field field, String text) throws TException {}

    /**
     * Called for a field whose role is not a name, such as a transaction id. The value is 1 if the field is no integer.
     */
    default void nonNameField(Role role, long value) {}

    default void expression(ExpressionFormat format) {}
}
