package dev.wdproxy.runtime.wire;

import java.io.IOException;
import java.io.OutputStream;

/** Caches one spare buffer for each thread. A connection borrows it for a message, and so holds none while idle. */
final class Buffers {
    static final byte[] NONE = {};

    private static final ThreadLocal<byte[][]> SPARE = ThreadLocal.withInitial(() -> new byte[][] {NONE});

    private Buffers() {}

    static byte[] borrow() {
        byte[][] slot = SPARE.get();
        byte[] spare = slot[0];
        slot[0] = NONE;
        return spare.length > 0 ? spare : new byte[Bytes.CHUNK];
    }

    static void giveBack(byte[] buffer) {
        if (buffer.length == Bytes.CHUNK) {
            SPARE.get()[0] = buffer;
        }
    }

    /** Buffers writes in a borrowed buffer until the next flush. */
    static final class BufferedOutput extends OutputStream {
        private final OutputStream delegate;
        private byte[] buffer = NONE;
        private int size;

        BufferedOutput(OutputStream delegate) {
            this.delegate = delegate;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (length > Bytes.CHUNK - size) {
                drain();
            }
            if (length >= Bytes.CHUNK) {
                delegate.write(bytes, offset, length);
                return;
            }
            if (buffer.length == 0) {
                buffer = borrow();
            }
            System.arraycopy(bytes, offset, buffer, size, length);
            size += length;
        }

        @Override
        public void flush() throws IOException {
            drain();
            giveBack(buffer);
            buffer = NONE;
            delegate.flush();
        }

        private void drain() throws IOException {
            if (size > 0) {
                delegate.write(buffer, 0, size);
                size = 0;
            }
        }
    }
}
