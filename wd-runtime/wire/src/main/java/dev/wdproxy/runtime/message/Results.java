package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Input;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Shape;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.UnknownDBException;
import org.apache.hadoop.hive.metastore.api.UnknownTableException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** Builds and reads result structs, which hold a return value in field 0 or a declared exception in another field. */
final class Results {
    private Results() {}

    static Bytes success(Operation operation, @Nullable Object value, Scratch scratch) throws TException {
        if (value == null) {
            return Bytes.of(new byte[] {TType.STOP});
        }
        Field success = operation.result().field(0);
        if (success != null && success.type().wire() == TType.LIST && List.of().equals(value)) {
            return emptyListing(operation, scratch);
        }
        TBase<?, ?> result = Structs.create(operation.result());
        Structs.set(result, 0, value);
        return Structs.encode(result, scratch);
    }

    /** A result whose lists are empty. Written by hand, so that it serves methods that Hive 4.1 has no class for. */
    static Bytes emptyListing(Operation operation, Scratch scratch) throws TException {
        Field success = operation.result().field(0);
        if (success == null) {
            throw new IllegalArgumentException(operation + " lists nothing");
        }
        Output out = scratch.newOutput(32);
        writeEmpty(success, out);
        out.writeByte(TType.STOP);
        return out.finish();
    }

    private static void writeEmpty(Field field, Output out) {
        if (field.type().isSequence()) {
            out.writeFieldHeader(field.type().wire(), field.id());
            out.writeByte(field.type().element().wire());
            out.writeInt(0);
        } else if (field.type().wire() == TType.STRUCT && !field.type().struct().namesObjects()) {
            out.writeFieldHeader(TType.STRUCT, field.id());
            field.type().struct().fields().forEach(inner -> writeEmpty(inner, out));
            out.writeByte(TType.STOP);
        }
    }

    /**
     * Throws the most specific "not found" that the method declares. A listing that declares none is empty, as in Hive.
     */
    static Bytes notFound(Operation operation, Target missing, Scratch scratch) throws TException {
        boolean isTable = missing.table() != null;
        String text = isTable
                ? missing.qualifiedName() + " table not found"
                : "There is no database named " + missing.database();
        Field success = operation.result().field(0);
        if (operation.declares(NoSuchObjectException.class)) {
            throw new NoSuchObjectException(text);
        } else if (isTable && operation.declares(UnknownTableException.class)) {
            throw new UnknownTableException(text);
        } else if (operation.declares(UnknownDBException.class)) {
            throw new UnknownDBException(text);
        } else if (operation.kind() == Kind.READ
                && success != null
                && success.type().wire() == TType.LIST) {
            return emptyListing(operation, scratch);
        } else if (operation.declares(InvalidObjectException.class)) {
            throw new InvalidObjectException(text);
        } else if (operation.declares(InvalidOperationException.class)) {
            throw new InvalidOperationException(text);
        }
        throw new CallRefusedException(text);
    }

    static void throwIfException(Operation operation, Bytes result, Scratch scratch) throws TException {
        Input in = result.open();
        for (byte type = in.readByte(); type != TType.STOP; type = in.readByte()) {
            short id = in.readShort();
            if (id == 0) {
                return;
            }
            if (type == TType.STRUCT) {
                Field slot = operation.result().field(id);
                if (slot == null) {
                    throw new UnknownSlotException(operation, result);
                }
                Shape exception = slot.type().struct();
                throw (TException) DecodedObjects.decode(in.readValue(type, scratch.newOutput(0)), exception, scratch);
            }
            in.skip(type, 0);
        }
    }

    /** The result struct that carries an exception; null if the method does not declare that exception. */
    static @Nullable Bytes encodeException(Operation operation, TException exception, Scratch scratch)
            throws TException {
        if (exception instanceof UnknownSlotException unknown) {
            return unknown.operation.equals(operation) ? unknown.result : null;
        }
        // If Hive versions give the exception different field ids, write them all: each client reads the one it knows.
        Output out = scratch.newOutput(256);
        for (Field slot : operation.result().fields()) {
            if (slot.id() != 0 && slot.type().struct().type().orElseThrow().isInstance(exception)) {
                out.writeFieldHeader(TType.STRUCT, slot.id());
                Structs.encode((TBase<?, ?>) exception, scratch).copyTo(out);
            }
        }
        if (out.position() == 0) {
            return null;
        }
        out.writeByte(TType.STOP);
        return out.finish();
    }

    /**
     * An exception that only another version of Hive declares. Plugins see a failure; the client gets the original
     * bytes.
     */
    static final class UnknownSlotException extends ProxyException {
        private final transient Operation operation;
        private final transient Bytes result;

        UnknownSlotException(Operation operation, Bytes result) {
            super("the metastore threw an exception that Hive 4.1 does not declare for " + operation);
            this.operation = operation;
            this.result = result;
        }
    }
}
