package dev.wdproxy.spi.operation;

import static java.util.Objects.requireNonNull;

import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** The Thrift type of a field or element. Immutable, and made only by the table. */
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

    /** A constant of {@link TType}, as sent: an enum is {@code I32}, and binary is {@code STRING}. */
    public byte wire() {
        return wire;
    }

    /** The keys of a map. */
    public ValueType key() {
        return requireNonNull(key, "not a map");
    }

    /** The elements of a list or set, or the values of a map. */
    public ValueType element() {
        return requireNonNull(element, "not a container");
    }

    /** The fields of a struct. */
    public Shape struct() {
        return requireNonNull(struct, "not a struct");
    }

    /** The struct that this is or that it holds, through any depth of containers; null if there is none. */
    public @Nullable Shape innerStruct() {
        return element == null ? struct : element.innerStruct();
    }

    /** Whether this is a list or a set. */
    public boolean isSequence() {
        return wire == TType.LIST || wire == TType.SET;
    }
}
