package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.memory.Tally;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Input;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what decoding loses. It is a three-way merge of the original bytes, those that Hive's class writes for them, and
 * those that it writes after a plugin's change: wherever the last two agree, the original stands.
 */
final class UnknownFields {
    /** A value, and its entries in the lists and maps that match it with others. */
    private static final int VALUE_SIZE = 128;

    private final Tally tally;

    private UnknownFields(Tally tally) {
        this.tally = tally;
    }

    static Bytes carryOver(Bytes original, Bytes known, Bytes changed, Scratch scratch) throws TException {
        try (Tally tally = new Tally(scratch.memory())) {
            tally.add(original.size() + known.size() + changed.size());
            Output out = scratch.newOutput(changed.size());
            new UnknownFields(tally).merge(Value.of(original), Value.of(known), Value.of(changed), out);
            return out.finish();
        }
    }

    private void merge(Value original, Value known, Value changed, Output out) throws TException {
        if (known.equals(changed)) {
            original.writeTo(out);
        } else if (original.equals(known)) {
            changed.writeTo(out);
        } else if (changed.type == TType.STRUCT) {
            mergeStruct(fields(original), fields(known), fields(changed), out);
        } else if (changed.type == TType.LIST) {
            mergeList(elements(original), elements(known), changed, out);
        } else {
            changed.writeTo(out);
        }
    }

    private void mergeStruct(Map<Short, Value> original, Map<Short, Value> known, Map<Short, Value> changed, Output out)
            throws TException {
        for (Map.Entry<Short, Value> field : changed.entrySet()) {
            Value was = original.get(field.getKey());
            Value read = known.get(field.getKey());
            Value now = field.getValue();
            if (was != null && read != null && was.type == now.type) {
                out.writeFieldHeader(now.type, field.getKey());
                merge(was, read, now, out);
            } else if (!now.equals(read)) {
                writeField(field.getKey(), now, out);
            } else if (was != null) {
                writeField(field.getKey(), was, out);
            }
            // Otherwise it is a default that the class filled in, and what was absent stays absent.
        }
        for (Map.Entry<Short, Value> field : original.entrySet()) {
            if (!known.containsKey(field.getKey()) && !changed.containsKey(field.getKey())) {
                writeField(field.getKey(), field.getValue(), out);
            }
        }
        out.writeByte(TType.STOP);
    }

    private static void writeField(short id, Value value, Output out) {
        out.writeFieldHeader(value.type, id);
        value.writeTo(out);
    }

    /** An element is matched by its content, or else by its place if none was added or removed. */
    private void mergeList(List<Value> original, List<Value> known, Value changedList, Output out) throws TException {
        List<Value> changed = elements(changedList);
        if (original.size() != known.size()) {
            changedList.writeTo(out);
            return;
        }
        Map<Value, Deque<Value>> untouched = new HashMap<>();
        for (int i = 0; i < known.size(); i++) {
            untouched.computeIfAbsent(known.get(i), key -> new ArrayDeque<>()).add(original.get(i));
        }
        out.writeByte(changedList.bytes[changedList.start]);
        out.writeInt(changed.size());
        for (int i = 0; i < changed.size(); i++) {
            Deque<Value> same = untouched.get(changed.get(i));
            if (same != null && !same.isEmpty()) {
                same.remove().writeTo(out);
            } else if (changed.size() == known.size()) {
                merge(original.get(i), known.get(i), changed.get(i), out);
            } else {
                changed.get(i).writeTo(out);
            }
        }
    }

    private Map<Short, Value> fields(Value struct) throws TException {
        Map<Short, Value> fields = new LinkedHashMap<>();
        Input in = struct.open();
        for (byte type = in.readByte(); type != TType.STOP; type = in.readByte()) {
            fields.put(in.readShort(), read(struct, in, type));
        }
        return fields;
    }

    private List<Value> elements(Value list) throws TException {
        List<Value> elements = new ArrayList<>();
        Input in = list.open();
        byte type = in.readByte();
        for (int left = in.readSize(); left > 0; left--) {
            elements.add(read(list, in, type));
        }
        return elements;
    }

    private Value read(Value whole, Input in, byte type) throws TException {
        tally.add(VALUE_SIZE);
        int start = (int) in.position();
        in.skip(type, 0);
        return new Value(type, whole.bytes, start, (int) in.position());
    }

    /** A stretch of one of the three structs. */
    private static final class Value {
        final byte type;
        final byte[] bytes;
        final int start;
        final int end;

        Value(byte type, byte[] bytes, int start, int end) {
            this.type = type;
            this.bytes = bytes;
            this.start = start;
            this.end = end;
        }

        static Value of(Bytes struct) throws TException {
            byte[] bytes = struct.toArray();
            return new Value(TType.STRUCT, bytes, 0, bytes.length);
        }

        Input open() throws TException {
            return Bytes.of(bytes).openAt(start);
        }

        void writeTo(Output out) {
            out.write(bytes, start, end - start);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Value value
                    && type == value.type
                    && Arrays.equals(bytes, start, end, value.bytes, value.start, value.end);
        }

        @Override
        public int hashCode() {
            return ByteBuffer.wrap(bytes, start, end - start).hashCode();
        }
    }
}
