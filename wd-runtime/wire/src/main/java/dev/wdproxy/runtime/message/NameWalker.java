package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.memory.MemoryCounter;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Editor;
import dev.wdproxy.runtime.wire.Input;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.operation.ExpressionFormat;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Role;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.spi.operation.ValueType;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Passes every name in a struct to a visitor, in one pass. Fields that hold no names are skipped and copied in bulk.
 */
final class NameWalker {
    private final Editor editor;
    private final Input in;
    private final NameVisitor visitor;
    private final Scratch scratch;

    private NameWalker(Bytes bytes, NameVisitor visitor, Scratch scratch) {
        editor = new Editor(bytes, scratch);
        in = editor.input();
        this.visitor = visitor;
        this.scratch = scratch;
    }

    /** Returns the struct with the visitor's changes, or the same instance if it made none. */
    static Bytes walk(Bytes struct, Shape shape, NameVisitor visitor, Scratch scratch) throws TException {
        if (!shape.leadsToRoles()) {
            return struct;
        }
        NameWalker walker = new NameWalker(struct, visitor, scratch);
        walker.struct(shape, false, 1);
        return walker.editor.finish();
    }

    /** Like {@link #walk}, for one element of a list. */
    static Bytes walkElement(Bytes element, Field list, NameVisitor visitor, Scratch scratch) throws TException {
        NameWalker walker = new NameWalker(element, visitor, scratch);
        visitor.enter(false);
        walker.value(list, list.type().element(), list.role(), 1);
        visitor.leave();
        return walker.editor.finish();
    }

    /** Returns the version of a struct that has a field of this id and type: the current one, or that of Hive 2.3. */
    static Shape formWith(Shape shape, int id, byte type) {
        Shape older = shape.olderForm();
        return older != null && findField(shape, id, type) == null && findField(older, id, type) != null
                ? older
                : shape;
    }

    /** The field with this id and type, or null. Thrift's readers skip a field whose type differs, so wd does too. */
    static @Nullable Field findField(Shape shape, int id, byte type) {
        Field field = shape.field(id);
        return field != null && field.type().wire() == type ? field : null;
    }

    private void struct(Shape declared, boolean referenced, int depth) throws TException {
        Shape shape = declared;
        visitor.enter(referenced);
        for (byte type = in.readByte(); type != TType.STOP; type = in.readByte()) {
            short id = in.readShort();
            shape = formWith(shape, id, type);
            Field field = findField(shape, id, type);
            if (field == null) {
                in.skip(type, depth);
            } else {
                value(field, field.type(), field.role(), depth);
            }
        }
        visitor.leave();
    }

    private void value(Field field, ValueType type, @Nullable Role role, int depth) throws TException {
        if (role == null) {
            Shape inner = type.innerStruct();
            if (inner == null || !inner.leadsToRoles()) {
                in.skip(type.wire(), depth);
                return;
            }
        }
        switch (type.wire()) {
            case TType.LIST, TType.SET -> sequence(field, type.element(), role, Input.deeper(depth));
            case TType.MAP -> map(field, type, role, Input.deeper(depth));
            default -> {
                if (role == null) {
                    struct(type.struct(), field.referenced(), Input.deeper(depth));
                } else {
                    leaf(field, type.wire(), role, depth);
                }
            }
        }
    }

    private void sequence(Field field, ValueType element, @Nullable Role role, int depth) throws TException {
        byte type = in.readByte();
        int size = in.readSize();
        if (type != element.wire()) {
            in.skipElements(type, size, depth);
            return;
        }
        for (int i = 0; i < size; i++) {
            value(field, element, role, depth);
        }
    }

    private void map(Field field, ValueType type, @Nullable Role role, int depth) throws TException {
        byte key = in.readByte();
        byte value = in.readByte();
        boolean asDeclared = key == type.key().wire() && value == type.element().wire();
        for (int left = in.readSize(); left > 0; left--) {
            if (asDeclared) {
                value(field, type.key(), role, depth);
                value(field, type.element(), null, depth);
            } else {
                in.skip(key, depth);
                in.skip(value, depth);
            }
        }
    }

    private void leaf(Field field, byte type, Role role, int depth) throws TException {
        switch (role) {
            case DATABASE, DATABASE_PATTERN, QUALIFIED_TABLE, WRITE_IDS, TABLE_JSON, PARTITION_JSON, EVENT_MESSAGE ->
                text(field, role);
            case TABLE, CATALOG -> {
                if (visitor.wantsTablesAndCatalogs()) {
                    text(field, role);
                } else {
                    in.skipString();
                }
            }
            case TABLE_PATTERN -> in.skipString();
            case PARTITION_EXPRESSION ->
                visitor.expression(ExpressionFormat.of(in.readHead(ExpressionFormat.HEAD_LENGTH)));
            case TRANSACTION, LOCK_TYPE, LOCK_OPERATION, UNNAMED_WRITE ->
                visitor.nonNameField(role, number(type, depth));
        }
    }

    private long number(byte type, int depth) throws TException {
        if (type == TType.I32 || type == TType.I64) {
            return type == TType.I32 ? in.readInt() : in.readLong();
        }
        in.skip(type, depth);
        return 1;
    }

    /**
     * Charges for a long string: an event or a JSON struct can be megabytes, and is copied several times while parsed.
     */
    private void text(Field field, Role role) throws TException {
        int length = in.peekInt();
        if (length <= Bytes.CHUNK) {
            visitText(field, role);
            return;
        }
        try (MemoryCounter counter = new MemoryCounter(scratch.memory())) {
            counter.add(JsonNames.COPIES * length);
            visitText(field, role);
        }
    }

    private void visitText(Field field, Role role) throws TException {
        visitor.text(role, in.position());
        String text = in.peekString();
        String changed = switch (role) {
            case QUALIFIED_TABLE -> QualifiedNames.visitOne(text, field, visitor);
            case WRITE_IDS -> QualifiedNames.visitWriteIds(text, field, visitor);
            case TABLE_JSON -> JsonNames.visitStruct(text, "Table", visitor, scratch);
            case PARTITION_JSON -> JsonNames.visitStruct(text, "Partition", visitor, scratch);
            case EVENT_MESSAGE -> JsonNames.visitEvent(text, field, visitor, scratch);
            default -> visitor.name(role, field, text);
        };
        if (changed.equals(text)) {
            in.skipString();
        } else {
            editor.replaceString(changed);
        }
    }
}
