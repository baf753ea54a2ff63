package dev.wdproxy.runtime.message;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.memory.MemoryCounter;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Editor;
import dev.wdproxy.runtime.wire.Input;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.Filter;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.spi.operation.ValueType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.protocol.TType;

/** Finds the structs of one class in a message, and decodes only those, one at a time. */
final class StructWalker {
    private final Editor editor;
    private final Input in;
    private final Class<?> wanted;
    private final Predicate<ValueType> matches;
    private final MatchHandler handler;

    private StructWalker(Editor editor, Class<?> wanted, Predicate<ValueType> matches, MatchHandler handler) {
        this.editor = editor;
        in = editor.input();
        this.wanted = wanted;
        this.matches = matches;
        this.handler = handler;
    }

    static <T extends TBase<T, ?>> List<T> find(Bytes bytes, Shape root, Class<T> type, Scratch scratch)
            throws TException {
        Shape shape = Shape.of(type);
        if (root == shape) {
            return List.of(type.cast(DecodedObjects.decode(bytes, shape, scratch)));
        }
        List<T> found = new ArrayList<>();
        walk(bytes, root, type, scratch, value -> is(value, shape), editor -> {
            found.add(type.cast(DecodedObjects.decode(editor.take(TType.STRUCT), shape, scratch)));
        });
        return found;
    }

    static <T extends TBase<T, ?>> Bytes map(
            Bytes bytes, Shape root, Class<T> type, Mapper<T, T> mapper, Scratch scratch) throws TException {
        return replace(bytes, root, type, original -> mapOne(original, type, mapper, scratch), scratch);
    }

    static <T extends TBase<T, ?>> Bytes mapHaving(
            Bytes bytes,
            Shape root,
            Class<T> type,
            Set<? extends TFieldIdEnum> fields,
            Mapper<T, T> mapper,
            Scratch scratch)
            throws TException {
        Shape shape = Shape.of(type);
        BitSet ids = new BitSet();
        for (TFieldIdEnum field : fields) {
            ids.set(field.getThriftFieldId());
        }
        if (root != shape) {
            boolean[] found = {false};
            walk(bytes, root, type, scratch, value -> is(value, shape), editor -> {
                found[0] |= skipAndTestFields(editor.input(), ids);
            });
            if (!found[0]) {
                return bytes;
            }
        }
        Mapper<Bytes, Bytes> change = original ->
                skipAndTestFields(original.open(), ids) ? mapOne(original, type, mapper, scratch) : original;
        return replace(bytes, root, type, change, scratch);
    }

    /** Skips a struct, and returns true if one of the given fields is set in it. An empty string counts as unset. */
    private static boolean skipAndTestFields(Input in, BitSet ids) throws TException {
        boolean has = false;
        for (byte type = in.readByte(); type != TType.STOP; type = in.readByte()) {
            short id = in.readShort();
            long start = in.position();
            in.skip(type, 1);
            has |= id >= 0 && ids.get(id) && (type != TType.STRING || in.position() - start > Integer.BYTES);
        }
        return has;
    }

    private static <T extends TBase<T, ?>> Bytes mapOne(
            Bytes original, Class<T> type, Mapper<T, T> mapper, Scratch scratch) throws TException {
        Bytes reencoded;
        Bytes changed;
        try (MemoryCounter counter = new MemoryCounter(scratch.memory())) {
            T struct = type.cast(Structs.decode(original, Shape.of(type), counter));
            reencoded = Structs.encodePart(struct, scratch);
            changed = Structs.encodePart(requireNonNull(mapper.apply(struct), "a mapper returned null"), scratch);
        }
        return UnknownFields.preserve(original, reencoded, changed, scratch);
    }

    private static <T extends TBase<T, ?>> Bytes replace(
            Bytes bytes, Shape root, Class<T> type, Mapper<Bytes, Bytes> change, Scratch scratch) throws TException {
        Shape shape = Shape.of(type);
        if (root == shape) {
            return change.apply(bytes);
        }
        Bytes inSlices = PartitionSpecs.splitFor(type, bytes, root, scratch);
        return walk(inSlices, root, type, scratch, value -> is(value, shape), editor -> {
            Output out = editor.cut();
            change.apply(editor.take(TType.STRUCT)).copyTo(out);
            editor.resume();
        });
    }

    static <T extends TBase<T, ?>> Bytes filter(
            Bytes bytes, Shape root, Class<T> type, Filter<T> filter, Scratch scratch) throws TException {
        Shape shape = Shape.of(type);
        Editor.ElementRewriter keep = (element, out) -> {
            try (MemoryCounter counter = new MemoryCounter(scratch.memory())) {
                if (!filter.keeps(type.cast(Structs.decode(element, shape, counter)))) {
                    return 0;
                }
            }
            element.copyTo(out);
            return 1;
        };
        Bytes inSlices = PartitionSpecs.splitFor(type, bytes, root, scratch);
        return eachList(inSlices, root, type, editor -> editor.rewriteList(keep), scratch);
    }

    static <T extends TBase<T, ?>> Bytes eachList(
            Bytes bytes, Shape root, Class<T> type, MatchHandler handler, Scratch scratch) throws TException {
        Shape shape = Shape.of(type);
        return walk(bytes, root, type, scratch, value -> value.isSequence() && is(value.element(), shape), handler);
    }

    private static boolean is(ValueType value, Shape shape) {
        return value.wire() == TType.STRUCT && value.struct() == shape;
    }

    private static Bytes walk(
            Bytes bytes, Shape root, Class<?> type, Scratch scratch, Predicate<ValueType> matches, MatchHandler handler)
            throws TException {
        if (!root.contains(type)) {
            return bytes;
        }
        Editor editor = new Editor(bytes, scratch);
        new StructWalker(editor, type, matches, handler).struct(root, 1);
        return editor.finish();
    }

    private void struct(Shape shape, int depth) throws TException {
        for (byte type = in.readByte(); type != TType.STOP; type = in.readByte()) {
            Field field = NameWalker.findField(shape, in.readShort(), type);
            if (field == null) {
                in.skip(type, depth);
            } else {
                value(field.type(), depth);
            }
        }
    }

    private void value(ValueType type, int depth) throws TException {
        Shape inner = type.innerStruct();
        if (inner == null || !inner.contains(wanted)) {
            in.skip(type.wire(), depth);
        } else if (matches.test(type)) {
            handler.handle(editor);
        } else if (type.wire() == TType.STRUCT) {
            struct(inner, Input.deeper(depth));
        } else {
            container(type, Input.deeper(depth));
        }
    }

    private void container(ValueType type, int depth) throws TException {
        byte key = type.wire() == TType.MAP ? in.readByte() : TType.STOP;
        byte element = in.readByte();
        for (int left = in.readSize(); left > 0; left--) {
            if (type.wire() == TType.MAP) {
                in.skip(key, depth);
            }
            if (element == type.element().wire()) {
                value(type.element(), depth);
            } else {
                in.skip(element, depth);
            }
        }
    }

    /** Consumes a matching value, which is next in the editor's input. */
    @FunctionalInterface
    interface MatchHandler {
        void handle(Editor editor) throws TException;
    }
}
