package dev.wdproxy.runtime.wire;

import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TSet;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;

/** Copies a struct from one Thrift protocol to another. It needs no schema, so unknown fields survive. */
public final class Transcoder {
    private static final TStruct ANY_STRUCT = new TStruct();

    private final TProtocol from;
    private final TProtocol to;
    private final StringCopier strings;

    public Transcoder(TProtocol from, TProtocol to, StringCopier strings) {
        this.from = from;
        this.to = to;
        this.strings = strings;
    }

    public void copyStruct() throws TException {
        copy(TType.STRUCT, 0);
    }

    private void copy(byte type, int depth) throws TException {
        switch (type) {
            case TType.BOOL -> to.writeBool(from.readBool());
            case TType.BYTE -> to.writeByte(from.readByte());
            case TType.I16 -> to.writeI16(from.readI16());
            case TType.I32 -> to.writeI32(from.readI32());
            case TType.I64 -> to.writeI64(from.readI64());
            case TType.DOUBLE -> to.writeDouble(from.readDouble());
            case TType.UUID -> to.writeUuid(from.readUuid());
            case TType.STRING -> strings.copy();
            case TType.STRUCT -> copyFields(Input.deeper(depth));
            case TType.LIST -> copyList(Input.deeper(depth));
            case TType.SET -> copySet(Input.deeper(depth));
            case TType.MAP -> copyMap(Input.deeper(depth));
            default -> throw Input.unknownType(type);
        }
    }

    private void copyFields(int depth) throws TException {
        from.readStructBegin();
        to.writeStructBegin(ANY_STRUCT);
        for (TField field = from.readFieldBegin(); field.type != TType.STOP; field = from.readFieldBegin()) {
            to.writeFieldBegin(field);
            copy(field.type, depth);
            from.readFieldEnd();
            to.writeFieldEnd();
        }
        from.readStructEnd();
        to.writeFieldStop();
        to.writeStructEnd();
    }

    private void copyList(int depth) throws TException {
        TList list = from.readListBegin();
        to.writeListBegin(list);
        for (int i = 0; i < list.size; i++) {
            copy(list.elemType, depth);
        }
        from.readListEnd();
        to.writeListEnd();
    }

    private void copySet(int depth) throws TException {
        TSet set = from.readSetBegin();
        to.writeSetBegin(set);
        for (int i = 0; i < set.size; i++) {
            copy(set.elemType, depth);
        }
        from.readSetEnd();
        to.writeSetEnd();
    }

    private void copyMap(int depth) throws TException {
        TMap map = from.readMapBegin();
        // The compact protocol gives an empty map no types, and some binary readers insist on real ones.
        to.writeMapBegin(map.keyType == TType.STOP && map.size == 0 ? new TMap(TType.STRING, TType.STRING, 0) : map);
        for (int i = 0; i < map.size; i++) {
            copy(map.keyType, depth);
            copy(map.valueType, depth);
        }
        from.readMapEnd();
        to.writeMapEnd();
    }

    /**
     * Copies one string. This is left to the caller, because Thrift's own readers allocate whatever length is claimed.
     */
    @FunctionalInterface
    public interface StringCopier {
        void copy() throws TException;
    }
}
