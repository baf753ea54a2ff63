package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.operation.ExpressionFormat;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import org.apache.thrift.TException;

/** Is shown the names in a message, and may change them. Compound texts are taken apart into plain names first. */
@FunctionalInterface
interface NameVisitor {
    /**
     * Returns what stands in a name's place.
     *
     * @param role {@code DATABASE}, {@code TABLE}, {@code CATALOG} or {@code DATABASE_PATTERN}
     * @param field where the name was found
     */
    String name(Role role, Field field, String text) throws TException;

    /** Whether it wants anything but databases and their patterns. If not, the rest is not even decoded. */
    default boolean wantsDetails() {
        return false;
    }

    /** A struct, or a compound text, begins. Names up to the matching {@link #leave} belong together. */
    default void enter(boolean referenced) {}

    default void leave() throws TException {}

    /** The text of a field with a role comes next, at this position. It may be a compound one. */
    default void text(Role role, long position) {}

    /** A qualified name has more than one dot, which Hive reads in different ways in different places. */
    default void ambiguous(Field field, String text) throws TException {}

    /** A field with a role that is no name. The value is that of an integer, and 1 for anything else that is set. */
    default void fact(Role role, long value) {}

    default void expression(ExpressionFormat format) {}
}
