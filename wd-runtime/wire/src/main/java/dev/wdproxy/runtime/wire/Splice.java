package dev.wdproxy.runtime.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A small message with one string replaced, which is the usual result of renaming. Most are only forwarded, and then
 * the pieces are written in turn and never joined.
 */
final class Splice {
    private final byte[] base;
    private final int baseSize;
    private final int start;
    private final int end;
    private final byte[] insert;
    private volatile byte @Nullable [] joined;

    /** Replaces the string whose length prefix begins at {@code start}. */
    Splice(byte[] base, int baseSize, int start, String value) {
        this.base = base;
        this.baseSize = baseSize;
        this.start = start;
        end = start + Integer.BYTES + BigEndian.getInt(base, start);
        byte[] utf8 = value.getBytes(UTF_8);
        insert = new byte[Integer.BYTES + utf8.length];
        BigEndian.putInt(insert, 0, utf8.length);
        System.arraycopy(utf8, 0, insert, Integer.BYTES, utf8.length);
    }

    int size() {
        return start + insert.length + baseSize - end;
    }

    void writeTo(OutputStream stream) throws IOException {
        stream.write(base, 0, start);
        stream.write(insert);
        stream.write(base, end, baseSize - end);
    }

    byte[] joined() {
        byte[] whole = joined;
        if (whole == null) {
            whole = new byte[size()];
            System.arraycopy(base, 0, whole, 0, start);
            System.arraycopy(insert, 0, whole, start, insert.length);
            System.arraycopy(base, end, whole, start + insert.length, baseSize - end);
            joined = whole;
        }
        return whole;
    }
}
