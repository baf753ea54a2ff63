package dev.wdproxy.runtime.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.runtime.memory.MemoryCounter;
import dev.wdproxy.runtime.wire.Input;
import dev.wdproxy.runtime.wire.Transports;
import dev.wdproxy.spi.operation.Field;
import dev.wdproxy.spi.operation.Shape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TSet;
import org.apache.thrift.protocol.TStruct;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Thrift's binary protocol, which charges the heap that each value will take before it is allocated. The size on the
 * wire is no guide: an empty struct is one byte there, and over a hundred as a {@code Table}.
 */
final class Decoder extends TBinaryProtocol {
    private static final int HEADER = 24;
    private static final int REFERENCE = 8;
    private static final int STRING = 48;
    private static final int CONTAINER = 80;
    private static final int HASH_ENTRY = 64;

    /** More than any of Hive's structs has; used to estimate a struct of unknown type. */
    private static final int MAX_FIELDS = 32;

    private final long limit;
    private final MemoryCounter counter;
    private final boolean keptByPlugin;
    private final List<@Nullable Shape> enclosing = new ArrayList<>();
    private @Nullable Shape next;

    /**
     * Creates a decoder.
     *
     * @param limit the greatest length that a string or container may claim
     * @param root the type of the first struct, if known
     * @param keptByPlugin true if a plugin may keep the values, so that each string is charged for as long as it lives
     */
    Decoder(Input input, long limit, @Nullable Shape root, MemoryCounter counter, boolean keptByPlugin) {
        super(Transports.reading(input), limit, limit);
        this.limit = limit;
        this.counter = counter;
        this.keptByPlugin = keptByPlugin;
        next = root;
    }

    @Override
    public TStruct readStructBegin() throws TException {
        counter.add(HEADER
                + (long) REFERENCE * (next == null ? MAX_FIELDS : next.fields().size()));
        enclosing.add(next);
        return super.readStructBegin();
    }

    @Override
    public TField readFieldBegin() throws TException {
        TField header = super.readFieldBegin();
        Shape owner = enclosing.isEmpty() ? null : enclosing.get(enclosing.size() - 1);
        Field field = owner == null ? null : owner.field(header.id);
        next = field == null ? null : field.type().innerStruct();
        return header;
    }

    /** Restores {@code next}: in a list, the next struct has the same type as the one that has ended. */
    @Override
    public void readStructEnd() {
        next = enclosing.isEmpty() ? null : enclosing.remove(enclosing.size() - 1);
    }

    @Override
    public TList readListBegin() throws TException {
        TList list = super.readListBegin();
        counter.add(CONTAINER + list.size * (REFERENCE + boxed(list.elemType)));
        return list;
    }

    @Override
    public TSet readSetBegin() throws TException {
        TSet set = super.readSetBegin();
        counter.add(2 * CONTAINER + set.size * (HASH_ENTRY + boxed(set.elemType)));
        return set;
    }

    @Override
    public TMap readMapBegin() throws TException {
        TMap map = super.readMapBegin();
        counter.add(CONTAINER + map.size * (HASH_ENTRY + boxed(map.keyType) + boxed(map.valueType)));
        return map;
    }

    private static long boxed(byte type) {
        return type < TType.STRING ? HEADER : 0;
    }

    @Override
    public String readString() throws TException {
        int length = readLength();
        // The peak is the UTF-8 bytes plus two bytes for each character.
        long peak = STRING + 3L * length;
        counter.add(peak);
        String text = new String(readBytes(length), UTF_8);
        boolean isAscii = text.length() == length && text.indexOf(0xfffd) < 0;
        long size = STRING + (isAscii ? length : 2L * text.length());
        counter.add(size - peak);
        if (keptByPlugin) {
            counter.transferTo(text, size);
        }
        return text;
    }

    @Override
    public ByteBuffer readBinary() throws TException {
        int length = readLength();
        counter.add(CONTAINER + (long) length);
        return ByteBuffer.wrap(readBytes(length));
    }

    private int readLength() throws TException {
        int length = readI32();
        if (length < 0) {
            throw new TProtocolException(TProtocolException.NEGATIVE_SIZE, "a length is negative");
        } else if (length > limit) {
            throw new TProtocolException(TProtocolException.SIZE_LIMIT, "a length is more than its message's");
        }
        return length;
    }

    private byte[] readBytes(int length) throws TException {
        byte[] bytes = new byte[length];
        getTransport().readAll(bytes, 0, length);
        return bytes;
    }
}
