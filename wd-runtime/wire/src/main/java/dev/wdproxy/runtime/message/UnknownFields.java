package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.memory.MemoryCounter;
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
 * Preserves the fields and enum values that Hive's classes drop when they decode. It is a three-way merge of the
 * original bytes, the bytes that Hive's class re-encodes them to, and the bytes that it writes after a plugin's change.
 * Wherever the last two agree, the original is kept.
 */
final class UnknownFields {
    /** The heap for one {@link Value} and its entries in the lists and maps used for matching. */
    private static final int VALUE_SIZE = 128;

    private final MemoryCounter counter;

    private UnknownFields(MemoryCounter counter) {
        this.counter = counter;
    }

    static Bytes preserve(Bytes original, Bytes reencoded, Bytes changed, Scratch scratch) throws TException {
        try (MemoryCounter counter = new MemoryCounter(scratch.memory())) {
            counter.add(original.size() + reencoded.size() + changed.size());
            Output out = scratch.newOutput(changed.size());
            new UnknownFields(counter).merge(Value.of(original), Value.of(reencoded), Value.of(changed), out);
            return out.finish();
        }
    }

    private void merge(Value original, Value reencoded, Value changed, Output out) throws TException {
        if (reencoded.equals(changed)) {
            original.writeTo(out);
        } else if (original.equals(reencoded)) {
            changed.writeTo(out);
        } else if (changed.type == TType.STRUCT) {
            mergeStruct(fields(original), fields(reencoded), fields(changed), out);
        } else if (changed.type == TType.LIST) {
            mergeList(elements(original), elements(reencoded), changed, out);
        } else {
            changed.writeTo(out);
        }
    }

    private void mergeStruct(
            Map<Short, Value> original, Map<Short, Value> reencoded, Map<Short, Value> changed, Output out)
            throws TException {
        for (Map.Entry<Short, Value> field : changed.entrySet()) {
            Value was = original.get(field.getKey());
            Value read = reencoded.get(field.getKey());
            Value now = field.getValue();
            if (was != null && read != null && was.type == now.type) {
                out.writeFieldHeader(now.type, field.getKey());
                merge(was, read, now, out);
            } else if (!now.equals(read)) {
                writeField(field.getKey(), now, out);
            } else if (was != null) {
                writeField(field.getKey(), was, out);
            }
            // Otherwise the value is a default that the class filled in, and an absent field stays absent.
        }
        for (Map.Entry<Short, Value> field : original.entrySet()) {
            if (!reencoded.containsKey(field.getKey()) && !changed.containsKey(field.getKey())) {
                writeField(field.getKey(), field.getValue(), out);
            }
        }
        out.writeByte(TType.STOP);
    }

    private static void writeField(short id, Value value, Output out) {
        out.writeFieldHeader(value.type, id);
        value.writeTo(out);
    }

    /** Matches elements by content, or else by index if the list's size is unchanged. */
    private void mergeList(List<Value> original, List<Value> reencoded, Value changedList, Output out)
            throws TException {
        List<Value> changed = elements(changedList);
        if (original.size() != reencoded.size()) {
            changedList.writeTo(out);
            return;
        }
        Map<Value, Deque<Value>> untouched = new HashMap<>();
        for (int i = 0; i < reencoded.size(); i++) {
            untouched
                    .computeIfAbsent(reencoded.get(i), key -> new ArrayDeque<>())
                    .add(original.get(i));
        }
        out.writeByte(changedList.bytes[changedList.start]);
        out.writeInt(changed.size());
        for (int i = 0; i < changed.size(); i++) {
            Deque<Value> same = untouched.get(changed.get(i));
            if (same != null && !same.isEmpty()) {
                same.remove().writeTo(out);
            } else if (changed.size() == reencoded.size()) {
                merge(original.get(i), reencoded.get(i), changed.get(i), out);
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
        counter.add(VALUE_SIZE);
        int start = (int) in.position();
        in.skip(type, 0);
        return new Value(type, whole.bytes, start, (int) in.position());
    }

    /** A slice of one of the three structs. */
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
