package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.memory.MemoryCounter;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.Transports;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.spi.operation.Shape;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.TSerializable;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.jspecify.annotations.Nullable;

/** Converts between bytes and Hive's generated classes. */
public final class Structs {
    private static final String ARGUMENTS_SUFFIX = "_args";

    private Structs() {}

    /** The operation that takes these arguments. */
    public static Operation operationOf(TBase<?, ?> arguments) {
        String struct = arguments.getClass().getSimpleName();
        if (!struct.endsWith(ARGUMENTS_SUFFIX)) {
            throw new IllegalArgumentException(struct + " is not the argument struct of a method");
        }
        return Operations.named(struct.substring(0, struct.length() - ARGUMENTS_SUFFIX.length()));
    }

    public static TBase<?, ?> create(Shape shape) throws ProxyException {
        Class<?> type = shape.type()
                .orElseThrow(() -> new ProxyException(shape + " cannot be decoded: Hive 4.1 has no class for it"));
        try {
            return (TBase<?, ?>) type.getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Hive's " + shape + " cannot be made", e);
        }
    }

    /** Decodes without charging memory, for the few small structs that wd requests itself. */
    public static TBase<?, ?> decode(Bytes bytes, Shape shape) throws TException {
        return read(shape, Transports.binaryReader(bytes));
    }

    /** Decodes a struct, whose memory is charged until the counter is closed. */
    static TBase<?, ?> decode(Bytes bytes, Shape shape, MemoryCounter counter) throws TException {
        return read(shape, new Decoder(bytes.open(), bytes.size(), shape, counter, false));
    }

    static TBase<?, ?> read(Shape shape, TProtocol in) throws TException {
        TBase<?, ?> struct = create(shape);
        try {
            struct.read(in);
        } catch (TProtocolException e) {
            throw new DecodingException(describe(shape.name(), e));
        }
        return struct;
    }

    /** Encodes a struct as a whole message, whose buffer is charged to the budget. */
    public static Bytes encode(TSerializable struct, Scratch scratch) throws TException {
        return encode(struct, scratch.newBudgetedOutput(256));
    }

    /** Encodes the arguments that a caller within the process has passed. Invalid ones are that caller's mistake. */
    public static Bytes encodeRequest(TBase<?, ?> arguments, Scratch scratch) throws TException {
        Output output = scratch.newBudgetedOutput(256);
        try {
            arguments.write(Transports.binaryWriter(output));
        } catch (TProtocolException e) {
            throw new CallRefusedException(describe(arguments.getClass().getSimpleName(), e));
        }
        return output.finish();
    }

    /** Encodes a struct as one of a message's many parts, whose buffer is not charged. */
    static Bytes encodePart(TSerializable struct, Scratch scratch) throws TException {
        return encode(struct, scratch.newOutput(256));
    }

    private static Bytes encode(TSerializable struct, Output output) throws TException {
        try {
            struct.write(Transports.binaryWriter(output));
        } catch (TProtocolException e) {
            throw new ProxyException(describe(struct.getClass().getSimpleName(), e));
        }
        return output.finish();
    }

    /** Describes an invalid struct. Thrift's own message prints the whole struct, which may be huge or hold secrets. */
    private static String describe(String struct, TProtocolException e) {
        String reason = String.valueOf(e.getMessage()).replaceFirst("(?s) Struct:(\\w+).*", " in $1");
        return struct + " is not valid: " + reason;
    }

    public static <F extends TFieldIdEnum> @Nullable Object get(TBase<?, F> struct, int id) {
        F field = struct.fieldForId(id);
        return field != null && struct.isSet(field) ? struct.getFieldValue(field) : null;
    }

    /** A field's value as Hive's processor passes it: an unset number or flag is 0 or false. */
    public static <F extends TFieldIdEnum> @Nullable Object getOrDefault(TBase<?, F> struct, int id) {
        return struct.getFieldValue(struct.fieldForId(id));
    }

    public static <F extends TFieldIdEnum> void set(TBase<?, F> struct, int id, @Nullable Object value) {
        if (value != null) {
            F field = struct.fieldForId(id);
            if (field == null) {
                throw new IllegalArgumentException(struct.getClass().getSimpleName() + " takes no such value");
            }
            struct.setFieldValue(field, value);
        }
    }

    /** Hive's class rejects the bytes, as it does when a required field is missing. */
    static final class DecodingException extends ProxyException {
        DecodingException(String reason) {
            super(reason);
        }
    }
}
