package dev.wdproxy.runtime.wire;

import java.io.IOException;
import java.io.InputStream;

/** Reads a framed transport as one stream. No frame is buffered whole, so a huge claimed size costs no memory. */
final class Deframer extends InputStream {
    private final InputStream frames;
    private int left;

    Deframer(InputStream socket) {
        frames = socket;
    }

    boolean isBetweenFrames() {
        return left == 0;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (left == 0) {
            byte[] header = frames.readNBytes(4);
            if (header.length < 4) {
                return -1;
            }
            left = BigEndian.getInt(header, 0);
            if (left <= 0) {
                throw new BadFrameException();
            }
        }
        int read = frames.read(into, offset, Math.min(length, left));
        left -= Math.max(read, 0);
        return read;
    }

    static final class BadFrameException extends IOException {
        BadFrameException() {
            super("it is not in Thrift's framed transport");
        }
    }
}
