package dev.wdproxy.spi.operation;

import org.jspecify.annotations.Nullable;

/**
 * One field of a {@link Shape}. Made only by the table; immutable.
 *
 * @param role what it means to routing and guards; null for most fields
 * @param second whether it belongs to the second object of a struct that names two
 * @param referenced whether the names in and under it are only read, even by a call that writes
 */
public record Field(
        short id, String name, ValueType type, @Nullable Role role, boolean second, boolean referenced) {
    /** Whether a database or table is named in this field or anywhere under it. */
    public boolean leadsToNames() {
        Shape inner = type.innerStruct();
        return (role != null && role.namesObjects()) || (inner != null && inner.leadsToNames());
    }
}
