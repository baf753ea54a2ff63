package dev.wdproxy.spi.operation;

import org.jspecify.annotations.Nullable;

/**
 * One field of a {@link Shape}. Only the table of operations creates it, and it is immutable.
 *
 * @param role what the field means to routers and guards. Null for most fields
 * @param second true if its struct names two objects, and this field belongs to the second
 * @param referenced true if the objects named in and below this field are only read, even by a call that writes
 */
public record Field(
        short id, String name, ValueType type, @Nullable Role role, boolean second, boolean referenced) {
    /** True if this field, or any field nested in it, names a database or table. */
    public boolean leadsToNames() {
        Shape inner = type.innerStruct();
        return (role != null && role.namesObjects()) || (inner != null && inner.leadsToNames());
    }
}
