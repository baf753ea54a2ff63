package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Input;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Shape;
import dev.wdproxy.spi.operation.ValueType;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TType;

/**
 * Refuses arguments that a metastore would read differently from wd. Hive's generated readers take the last of two
 * fields with the same id, and ignore the element type that a container states. So a list of columns that claims to
 * hold one string could hide, in that string, the end of its struct and another database's name.
 */
final class ArgumentCheck {
    private static final int MAX_NAMES = 1_000_000;

    private final Input in;

    private ArgumentCheck(Input in) {
        this.in = in;
    }

    static void check(Bytes arguments, Shape shape) throws TException {
        try {
            new ArgumentCheck(arguments.open().refusingUuids()).struct(shape, 1);
        } catch (TProtocolException e) {
            throw new CallRefusedException("the request cannot be read: " + e.getMessage());
        }
    }

    private void struct(Shape declared, int depth) throws TException {
        Shape shape = declared;
        long seen = 0;
        int count = 0;
        for (byte type = in.readByte(); type != TType.STOP; type = in.readByte()) {
            short id = in.readShort();
            count++;
            Shape form = NameWalker.formWith(shape, id, type);
            // Earlier fields with this id or a higher one were read in the newer form, and may have meant something
            // else.
            if (form != shape && seen >>> id != 0) {
                throw refusal(declared, String.valueOf(id), "is out of order");
            }
            shape = form;
            Field field = shape.field(id);
            if (field == null) {
                in.skip(type, depth);
                continue;
            }
            if ((seen & (1L << id)) != 0) {
                throw refusal(shape, field.name(), "is given twice");
            }
            seen |= 1L << id;
            if (field.type().wire() == type) {
                value(shape, field, field.type(), depth);
            } else if (field.role() != null || type >= TType.STRUCT) {
                throw refusal(shape, field.name(), "has the wrong type");
            } else {
                in.skip(type, depth);
            }
        }
        if (shape.isUnion() && count == 0) {
            // Hive cannot read an empty union either, and answers with this exception type.
            throw new TApplicationException(
                    TApplicationException.PROTOCOL_ERROR, shape + " must have exactly one field set");
        }
        if (shape.isUnion() && count > 1) {
            throw new CallRefusedException(shape + " must have exactly one field set");
        }
    }

    private void value(Shape owner, Field field, ValueType type, int depth) throws TException {
        if (type.wire() == TType.STRUCT) {
            struct(type.struct(), Input.deeper(depth));
        } else if (type.isSequence() || type.wire() == TType.MAP) {
            boolean isMap = type.wire() == TType.MAP;
            boolean keysFit = !isMap || in.readByte() == type.key().wire();
            boolean elementsFit = in.readByte() == type.element().wire();
            int size = in.readSize();
            if (size > 0 && !(keysFit && elementsFit)) {
                throw refusal(owner, field.name(), "has elements of the wrong type");
            }
            if (size > MAX_NAMES && field.role() != null && field.role().namesObjects()) {
                throw refusal(owner, field.name(), "has more than " + MAX_NAMES + " names");
            }
            for (int i = 0; i < size; i++) {
                if (isMap) {
                    value(owner, field, type.key(), Input.deeper(depth));
                }
                value(owner, field, type.element(), Input.deeper(depth));
            }
        } else {
            long start = in.position();
            in.skip(type.wire(), depth);
            long limit = maxLength(field);
            if (in.position() - start - Integer.BYTES > limit) {
                throw refusal(owner, field.name(), "is longer than " + limit + " bytes");
            }
        }
    }

    /** Only fields that hold names are limited, because they are the only strings that wd holds in memory. */
    private static long maxLength(Field field) {
        if (field.role() == null) {
            return Long.MAX_VALUE;
        }
        return switch (field.role()) {
            case DATABASE, TABLE, CATALOG, QUALIFIED_TABLE -> 1024;
            case DATABASE_PATTERN -> 64 * 1024;
            case WRITE_IDS, TABLE_JSON, PARTITION_JSON, EVENT_MESSAGE -> 8 * 1024 * 1024;
            case TABLE_PATTERN, TRANSACTION, LOCK_TYPE, LOCK_OPERATION, PARTITION_EXPRESSION, UNNAMED_WRITE ->
                Long.MAX_VALUE;
        };
    }

    private static CallRefusedException refusal(Shape shape, String field, String fault) {
        return new CallRefusedException("field " + field + " of " + shape + " " + fault);
    }
}
