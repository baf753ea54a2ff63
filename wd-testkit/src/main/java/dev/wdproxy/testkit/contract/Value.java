package dev.wdproxy.testkit.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A message of Thrift's binary protocol as an immutable tree. Unlike Hive's classes, it holds whatever was sent. */
sealed interface Value {
    byte type();

    void write(ByteArrayDataOutput out);

    /** Gives each scalar and each struct to the visitor, with its path, outermost first. */
    void walk(String path, BiConsumer<String, Value> visitor);

    /** Replaces each scalar and each struct, innermost first. */
    Value map(UnaryOperator<Value> mapper);

    private static Value read(ByteBuffer in, byte type, @Nullable Field field) {
        return switch (type) {
            case TType.STRUCT ->
                Struct.read(in, field == null ? null : field.type().innerStruct());
            case TType.LIST, TType.SET, TType.MAP -> {
                List<Byte> types = type == TType.MAP ? List.of(in.get(), in.get()) : List.of(in.get());
                List<Value> items = new ArrayList<>();
                for (int left = in.getInt(); left > 0; left--) {
                    types.forEach(itemType -> items.add(read(in, itemType, field)));
                }
                yield new Container(type, types, items);
            }
            default -> {
                byte[] bytes = new byte
                        [switch (type) {
                            case TType.BOOL, TType.BYTE -> 1;
                            case TType.I16 -> 2;
                            case TType.I32 -> 4;
                            case TType.STRING -> in.getInt();
                            default -> 8;
                        }];
                in.get(bytes);
                yield new Scalar(type, field == null ? null : field.role(), new String(bytes, ISO_8859_1));
            }
        };
    }

    /** A number or a text, with a character for each of its bytes. */
    record Scalar(byte type, @Nullable Role role, String bytes) implements Value {
        Scalar with(String other) {
            return new Scalar(type, role, other);
        }

        @Override
        public void write(ByteArrayDataOutput out) {
            if (type == TType.STRING) {
                out.writeInt(bytes.length());
            }
            out.write(bytes.getBytes(ISO_8859_1));
        }

        @Override
        public void walk(String path, BiConsumer<String, Value> visitor) {
            visitor.accept(path, this);
        }

        @Override
        public Value map(UnaryOperator<Value> mapper) {
            return mapper.apply(this);
        }

        @Override
        public String toString() {
            byte[] raw = bytes.getBytes(ISO_8859_1);
            return type == TType.STRING ? new String(raw, UTF_8) : new BigInteger(raw).toString();
        }
    }

    /** A list, a set, or a map as its keys and values in turn. */
    record Container(byte type, List<Byte> itemTypes, List<Value> items) implements Value {
        @Override
        public void write(ByteArrayDataOutput out) {
            itemTypes.forEach(out::writeByte);
            out.writeInt(items.size() / itemTypes.size());
            items.forEach(item -> item.write(out));
        }

        @Override
        public void walk(String path, BiConsumer<String, Value> visitor) {
            for (int i = 0; i < items.size(); i += itemTypes.size()) {
                Value first = items.get(i);
                if (type == TType.MAP) {
                    items.get(i + 1).walk(path + "[" + first + "]", visitor);
                } else {
                    first.walk(path + "[" + i + "]", visitor);
                }
            }
        }

        @Override
        public Value map(UnaryOperator<Value> mapper) {
            return new Container(
                    type,
                    itemTypes,
                    items.stream().map(item -> item.map(mapper)).toList());
        }
    }

    /** Fields by id. Its shape is null if it lies in a field that the table does not know. */
    record Struct(@Nullable Shape shape, SortedMap<Short, Value> fields) implements Value {
        static Struct of(byte[] bytes, @Nullable Shape shape) {
            return read(ByteBuffer.wrap(bytes), shape);
        }

        private static Struct read(ByteBuffer in, @Nullable Shape shape) {
            SortedMap<Short, Value> fields = new TreeMap<>();
            for (byte type = in.get(); type != TType.STOP; type = in.get()) {
                short id = in.getShort();
                fields.put(id, Value.read(in, type, shape == null ? null : shape.field(id)));
            }
            return new Struct(shape, fields);
        }

        byte[] bytes() {
            ByteArrayDataOutput out = ByteStreams.newDataOutput();
            write(out);
            return out.toByteArray();
        }

        String nameOf(short id) {
            Field field = shape == null ? null : shape.field(id);
            return field == null ? String.valueOf(id) : field.name();
        }

        Struct with(short id, Value value) {
            SortedMap<Short, Value> more = new TreeMap<>(fields);
            more.put(id, value);
            return new Struct(shape, more);
        }

        Struct keeping(Predicate<Short> ids) {
            SortedMap<Short, Value> kept = new TreeMap<>(fields);
            kept.keySet().removeIf(ids.negate());
            return new Struct(shape, kept);
        }

        /** Replaces its own fields, and nothing below them. */
        Struct mapFields(UnaryOperator<Value> mapper) {
            SortedMap<Short, Value> mapped = new TreeMap<>(fields);
            mapped.replaceAll((id, value) -> mapper.apply(value));
            return new Struct(shape, mapped);
        }

        Struct mapStructs(UnaryOperator<Struct> mapper) {
            return map(value -> value instanceof Struct struct ? mapper.apply(struct) : value);
        }

        /** This struct and all within it, by the names of their shapes, outermost first. */
        Map<String, Set<Struct>> structs() {
            Map<String, Set<Struct>> found = new LinkedHashMap<>();
            walk("", (path, value) -> {
                if (value instanceof Struct struct && struct.shape != null) {
                    found.computeIfAbsent(struct.shape.name(), name -> new HashSet<>())
                            .add(struct);
                }
            });
            return found;
        }

        @Override
        public byte type() {
            return TType.STRUCT;
        }

        @Override
        public void write(ByteArrayDataOutput out) {
            fields.forEach((id, value) -> {
                out.writeByte(value.type());
                out.writeShort(id);
                value.write(out);
            });
            out.writeByte(TType.STOP);
        }

        @Override
        public void walk(String path, BiConsumer<String, Value> visitor) {
            visitor.accept(path, this);
            fields.forEach((id, value) -> value.walk(path + "." + nameOf(id), visitor));
        }

        @Override
        public Struct map(UnaryOperator<Value> mapper) {
            return (Struct) mapper.apply(mapFields(value -> value.map(mapper)));
        }
    }
}
