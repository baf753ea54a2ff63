package dev.wdproxy.spi.operation;

import static java.util.Objects.requireNonNull;

import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * The Thrift type of a field or of a container's elements. Only the table of operations creates it, and it is
 * immutable.
 */
public final class ValueType {
    private final byte wire;
    private final @Nullable ValueType key;
    private final @Nullable ValueType element;
    private final @Nullable Shape struct;

    private ValueType(byte wire, @Nullable ValueType key, @Nullable ValueType element, @Nullable Shape struct) {
        this.wire = wire;
        this.key = key;
        this.element = element;
        this.struct = struct;
    }

    static ValueType scalar(byte wire) {
        return new ValueType(wire, null, null, null);
    }

    static ValueType sequence(byte wire, ValueType element) {
        return new ValueType(wire, null, element, null);
    }

    static ValueType map(ValueType key, ValueType value) {
        return new ValueType(TType.MAP, key, value, null);
    }

    static ValueType of(Shape struct) {
        return new ValueType(TType.STRUCT, null, null, struct);
    }

    /** The type on the wire, as a constant of {@link TType}. An enum is {@code I32}, and binary is {@code STRING}. */
    public byte wire() {
        return wire;
    }

    /** The type of a map's keys. */
    public ValueType key() {
        return requireNonNull(key, "not a map");
    }

    /** The type of a list's or set's elements, or of a map's values. */
    public ValueType element() {
        return requireNonNull(element, "not a container");
    }

    /** The shape of a struct. */
    public Shape struct() {
        return requireNonNull(struct, "not a struct");
    }

    /** The shape of this struct, or of the struct inside this container at any depth. Null if there is none. */
    public @Nullable Shape innerStruct() {
        return element == null ? struct : element.innerStruct();
    }

    /** True for a list or a set. */
    public boolean isSequence() {
        return wire == TType.LIST || wire == TType.SET;
    }
}
