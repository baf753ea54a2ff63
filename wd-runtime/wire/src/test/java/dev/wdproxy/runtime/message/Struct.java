package dev.wdproxy.runtime.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import org.apache.thrift.protocol.TType;

/** Writes structs that Hive's classes would not. */
final class Struct {
    private final ByteArrayDataOutput out = ByteStreams.newDataOutput();

    Struct text(int id, String value) {
        header(TType.STRING, id).write(string(value.getBytes(UTF_8)));
        return this;
    }

    Struct i32(int id, int value) {
        header(TType.I32, id).writeInt(value);
        return this;
    }

    Struct i64(int id, long value) {
        header(TType.I64, id).writeLong(value);
        return this;
    }

    Struct struct(int id, Struct value) {
        header(TType.STRUCT, id).write(value.bytes());
        return this;
    }

    Struct list(int id, byte type, byte[]... elements) {
        header(TType.LIST, id).writeByte(type);
        out.writeInt(elements.length);
        out.write(Bytes.concat(elements));
        return this;
    }

    static byte[] string(byte[] value) {
        return Bytes.concat(Ints.toByteArray(value.length), value);
    }

    private ByteArrayDataOutput header(byte type, int id) {
        out.writeByte(type);
        out.writeShort(id);
        return out;
    }

    byte[] bytes() {
        return Bytes.concat(out.toByteArray(), new byte[] {TType.STOP});
    }
}
