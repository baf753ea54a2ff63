package dev.wdproxy.runtime.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.runtime.memory.Tally;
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
 * Thrift's binary protocol, counting the heap that each value will take before its reader makes it. The bytes on the
 * wire are no guide: an empty struct is one byte there, and over a hundred as a table.
 */
final class Decoder extends TBinaryProtocol {
    private static final int HEADER = 24;
    private static final int REFERENCE = 8;
    private static final int STRING = 48;
    private static final int CONTAINER = 80;
    private static final int HASH_ENTRY = 64;

    /** More than any struct of Hive's has. */
    private static final int MOST_FIELDS = 32;

    private final long limit;
    private final Tally tally;
    private final boolean handsOut;
    private final List<@Nullable Shape> open = new ArrayList<>();
    private @Nullable Shape next;

    /**
     * @param limit no string or container can claim more
     * @param root the struct that comes first, if that is known
     * @param handsOut whether a plugin gets the values to keep, so that each string counts for as long as it lives
     */
    Decoder(Input input, long limit, @Nullable Shape root, Tally tally, boolean handsOut) {
        super(Transports.reading(input), limit, limit);
        this.limit = limit;
        this.tally = tally;
        this.handsOut = handsOut;
        next = root;
    }

    @Override
    public TStruct readStructBegin() throws TException {
        tally.add(HEADER
                + (long) REFERENCE * (next == null ? MOST_FIELDS : next.fields().size()));
        open.add(next);
        return super.readStructBegin();
    }

    @Override
    public TField readFieldBegin() throws TException {
        TField header = super.readFieldBegin();
        Shape owner = open.isEmpty() ? null : open.get(open.size() - 1);
        Field field = owner == null ? null : owner.field(header.id);
        next = field == null ? null : field.type().innerStruct();
        return header;
    }

    /** What follows in a list is another of the same. */
    @Override
    public void readStructEnd() {
        next = open.isEmpty() ? null : open.remove(open.size() - 1);
    }

    @Override
    public TList readListBegin() throws TException {
        TList list = super.readListBegin();
        tally.add(CONTAINER + list.size * (REFERENCE + boxed(list.elemType)));
        return list;
    }

    @Override
    public TSet readSetBegin() throws TException {
        TSet set = super.readSetBegin();
        tally.add(2 * CONTAINER + set.size * (HASH_ENTRY + boxed(set.elemType)));
        return set;
    }

    @Override
    public TMap readMapBegin() throws TException {
        TMap map = super.readMapBegin();
        tally.add(CONTAINER + map.size * (HASH_ENTRY + boxed(map.keyType) + boxed(map.valueType)));
        return map;
    }

    private static long boxed(byte type) {
        return type < TType.STRING ? HEADER : 0;
    }

    @Override
    public String readString() throws TException {
        int length = readLength();
        // Its bytes, and beside them two for each character.
        long most = STRING + 3L * length;
        tally.add(most);
        String text = new String(readBytes(length), UTF_8);
        boolean isAscii = text.length() == length && text.indexOf(0xfffd) < 0;
        long size = STRING + (isAscii ? length : 2L * text.length());
        tally.add(size - most);
        if (handsOut) {
            tally.leaveWith(text, size);
        }
        return text;
    }

    @Override
    public ByteBuffer readBinary() throws TException {
        int length = readLength();
        tally.add(CONTAINER + (long) length);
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
