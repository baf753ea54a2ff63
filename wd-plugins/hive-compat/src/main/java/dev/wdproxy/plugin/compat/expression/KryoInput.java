package dev.wdproxy.plugin.compat.expression;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The numbers and strings of Kryo's encoding. */
final class KryoInput {
    /** Well above the longest partition name that a metastore stores. */
    private static final int MAX_STRING_LENGTH = 1024;

    private final ByteBuffer bytes;

    KryoInput(ByteBuffer bytes) {
        this.bytes = bytes.slice();
    }

    int remaining() {
        return bytes.remaining();
    }

    /** Whether the next byte has its top bit set, which is a flag at the head of a string or list. */
    boolean peekFlag() {
        return bytes.hasRemaining() && bytes.get(bytes.position()) < 0;
    }

    byte readByte() throws UnreadableException {
        if (!bytes.hasRemaining()) {
            throw new UnreadableException("it is cut short");
        }
        return bytes.get();
    }

    boolean readBoolean() throws UnreadableException {
        return readByte() == 1;
    }

    long readBigEndian(int width) throws UnreadableException {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = value << 8 | (readByte() & 0xff);
        }
        return value;
    }

    /** Seven bits a byte, lowest first; a ninth byte gives all eight. */
    private long readVarLong() throws UnreadableException {
        long value = 0;
        for (int shift = 0; shift < 56; shift += 7) {
            byte next = readByte();
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        return value | (long) readByte() << 56;
    }

    long readSigned() throws UnreadableException {
        long zigzag = readVarLong();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    int readUnsigned() throws UnreadableException {
        return asInt(readVarLong());
    }

    /** A number whose first byte gives its top bit to a flag. */
    int readFlagged() throws UnreadableException {
        byte first = readByte();
        return (first & 0x40) == 0 ? first & 0x3f : asInt((long) readUnsigned() << 6 | (first & 0x3f));
    }

    @Nullable
    String readString() throws UnreadableException {
        StringBuilder text = new StringBuilder();
        if (!peekFlag()) {
            // ASCII, with the top bit set on the last character.
            byte next;
            do {
                next = readByte();
                append(text, next & 0x7f);
            } while (next >= 0);
            return text.toString();
        }
        int length = readFlagged() - 1;
        while (text.length() < length) {
            append(text, readChar());
        }
        return length < 0 ? null : text.toString();
    }

    /** As UTF-8, but each half of a surrogate pair comes by itself. */
    private int readChar() throws UnreadableException {
        byte first = readByte();
        if (first >= 0) {
            return first;
        }
        if ((first & 0xe0) == 0xc0) {
            return (first & 0x1f) << 6 | (readByte() & 0x3f);
        }
        if ((first & 0xf0) == 0xe0) {
            return (first & 0x0f) << 12 | (readByte() & 0x3f) << 6 | (readByte() & 0x3f);
        }
        throw new UnreadableException("it holds a damaged string");
    }

    private static void append(StringBuilder text, int character) throws UnreadableException {
        if (text.length() == MAX_STRING_LENGTH) {
            throw new UnreadableException("it holds a string of more than " + MAX_STRING_LENGTH + " characters");
        }
        text.append((char) character);
    }

    private static int asInt(long value) throws UnreadableException {
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw new UnreadableException("it holds a damaged number");
        }
        return (int) value;
    }
}
