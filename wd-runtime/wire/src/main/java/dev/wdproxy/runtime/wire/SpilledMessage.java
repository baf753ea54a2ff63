package dev.wdproxy.runtime.wire;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/**
 * One message's blocks in its call's spill file. So a call that collects thousands of replies has only one file open.
 * The unused end of a block is a hole in a sparse file, and takes no space.
 */
final class SpilledMessage {
    static final int BLOCK = 256 * 1024;

    private final Scratch scratch;
    private final FileChannel file;
    private long[] blocks = new long[4];
    private int count;

    SpilledMessage(Scratch scratch) throws IOException {
        this.scratch = scratch;
        file = scratch.file();
    }

    /** Writes at a position, which must not be beyond the current end. */
    void write(ByteBuffer bytes, long position) throws IOException {
        for (int end = bytes.limit(); bytes.position() < end; ) {
            long at = position + bytes.position();
            if (at / BLOCK == count) {
                blocks = count < blocks.length ? blocks : Arrays.copyOf(blocks, 2 * count);
                blocks[count++] = scratch.newBlock();
            }
            bytes.limit(bytes.position() + transferSize(at, end - bytes.position()));
            file.write(bytes, fileOffset(at));
            bytes.limit(end);
        }
    }

    /** Opens a stream that uses positional reads, so that any number of readers can share the file. */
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
                int part = transferSize(position, Math.min(length, size - position));
                int read = file.read(ByteBuffer.wrap(into, offset, part), fileOffset(position));
                position += Math.max(read, 0);
                return read;
            }
        };
    }

    /** How many bytes can be read or written at once from a position: at most a chunk, and within one block. */
    private static int transferSize(long position, long wanted) {
        return (int) Math.min(Math.min(wanted, Bytes.CHUNK), BLOCK - position % BLOCK);
    }

    private long fileOffset(long position) {
        return blocks[(int) (position / BLOCK)] + position % BLOCK;
    }
}
