package dev.wdproxy.distribution.differential;

import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryBuffer;

/** A generated Thrift value that can be spoilt before it is written. */
final class Value {
    /** The field that holds this value, or its container; null for a call's arguments. */
    final Field field;

    /** Null for a call's arguments. */
    final ValueType type;

    /** A struct's fields, a list's elements, or a map's keys and values in turn. */
    final List<Value> children = new ArrayList<>();

    boolean present = true;
    long number;
    String text = "";

    /** The text as wd is to forward it, where that is not {@link #text}. */
    String canonical;

    Value(Field field, ValueType type) {
        this.field = field;
        this.type = type;
    }

    String canonicalText() {
        return canonical == null ? text : canonical;
    }

    byte wire() {
        return type == null ? TType.STRUCT : type.wire();
    }

    /** All that lies under this value and would be written, and the absent fields beside it. */
    Stream<Value> descendants() {
        return children.stream()
                .flatMap(child -> Stream.concat(Stream.of(child), child.present ? child.descendants() : Stream.of()));
    }

    byte[] bytes(Function<Value, String> spelling) throws TException {
        try (TMemoryBuffer buffer = new TMemoryBuffer(256)) {
            write(new TBinaryProtocol(buffer), spelling);
            return Arrays.copyOf(buffer.getArray(), buffer.length());
        }
    }

    private void write(TProtocol out, Function<Value, String> spelling) throws TException {
        List<Value> written = written();
        switch (wire()) {
            case TType.BOOL -> out.writeBool(number != 0);
            case TType.BYTE -> out.writeByte((byte) number);
            case TType.I16 -> out.writeI16((short) number);
            case TType.I32 -> out.writeI32((int) number);
            case TType.I64 -> out.writeI64(number);
            case TType.DOUBLE -> out.writeDouble((double) number);
            case TType.STRING -> out.writeString(spelling.apply(this));
            case TType.LIST, TType.SET ->
                out.writeListBegin(new TList(type.element().wire(), written.size()));
            case TType.MAP ->
                out.writeMapBegin(new TMap(type.key().wire(), type.element().wire(), written.size() / 2));
            default -> {
                // A struct has no header.
            }
        }
        for (Value child : written) {
            if (wire() == TType.STRUCT) {
                out.writeFieldBegin(new TField("", child.wire(), child.field.id()));
            }
            child.write(out, spelling);
        }
        if (wire() == TType.STRUCT) {
            out.writeFieldStop();
        }
    }

    /** Only a struct's fields can be null. */
    private List<Value> written() {
        return children.stream()
                .filter(child -> child.present || wire() != TType.STRUCT)
                .toList();
    }

    @Override
    public String toString() {
        return switch (wire()) {
            case TType.STRING -> '"' + text + '"';
            case TType.STRUCT ->
                written().stream()
                        .map(child -> child.field.name() + "=" + child)
                        .toList()
                        .toString();
            case TType.LIST, TType.SET, TType.MAP -> children.toString();
            default -> String.valueOf(number);
        };
    }
}
