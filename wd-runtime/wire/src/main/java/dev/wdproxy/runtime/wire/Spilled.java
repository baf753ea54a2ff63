package dev.wdproxy.runtime.wire;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/**
 * One message's blocks in its call's spill file. A call that collects thousands of replies still has one file open; the
 * unused end of a block is a hole, which takes no space.
 */
final class Spilled {
    static final int BLOCK = 256 * 1024;

    private final Scratch scratch;
    private final FileChannel file;
    private long[] blocks = new long[4];
    private int count;

    Spilled(Scratch scratch) throws IOException {
        this.scratch = scratch;
        file = scratch.file();
    }

    /** Writes at a position up to the present end. */
    void write(ByteBuffer bytes, long position) throws IOException {
        for (int end = bytes.limit(); bytes.position() < end; ) {
            long at = position + bytes.position();
            if (at / BLOCK == count) {
                blocks = count < blocks.length ? blocks : Arrays.copyOf(blocks, 2 * count);
                blocks[count++] = scratch.newBlock();
            }
            bytes.limit(bytes.position() + stretch(at, end - bytes.position()));
            file.write(bytes, inFile(at));
            bytes.limit(end);
        }
    }

    /** Reads by position, so that any number of readers share the file. */
    InputStream open(long size) {
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (position == size) {
                    return -1;
                }
                int part = stretch(position, Math.min(length, size - position));
                int read = file.read(ByteBuffer.wrap(into, offset, part), inFile(position));
                position += Math.max(read, 0);
                return read;
            }
        };
    }

    /** How many of the bytes from a position on can move at once. */
    private static int stretch(long position, long wanted) {
        return (int) Math.min(Math.min(wanted, Bytes.CHUNK), BLOCK - position % BLOCK);
    }

    private long inFile(long position) {
        return blocks[(int) (position / BLOCK)] + position % BLOCK;
    }
}
