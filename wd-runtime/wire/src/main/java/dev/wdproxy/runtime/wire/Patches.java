package dev.wdproxy.runtime.wire;

import java.io.IOException;
import java.io.InputStream;
import org.apache.thrift.TException;

/**
 * Strings to put in the place of others, in bytes on disk. Renaming a large reply changes a few bytes in a thousand, so
 * they are applied as it is read, and the file is not written a second time.
 */
final class Patches {
    private final Bytes base;

    /** For each: how many bytes stay before it, how many it replaces, and the new string. It spills like any other. */
    private final Output log;

    private long coveredUpTo;
    private long size;
    private long count;

    Patches(Bytes base, Scratch scratch) {
        this.base = base;
        log = scratch.newOutput(Bytes.CHUNK);
        size = base.size();
    }

    /** In the order of their positions. */
    void replace(long start, long end, String value) {
        log.writeInt((int) ((start - coveredUpTo) >> 32));
        log.writeInt((int) (start - coveredUpTo));
        log.writeInt((int) (end - start));
        long before = log.position();
        log.writeString(value);
        size += log.position() - before - (end - start);
        coveredUpTo = end;
        count++;
    }

    Bytes finish() throws TException {
        Bytes patches = log.finish();
        return Bytes.of(() -> new Patched(patches), size);
    }

    private final class Patched extends InputStream {
        private final Input original = base.open();
        private final Input patches;
        private long patchesLeft = count;

        /** Where the bytes come from, and how many more will. */
        private Input from;

        private long left;

        Patched(Bytes patches) {
            this.patches = patches.open();
            from = this.patches;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                int done = 0;
                while (done < length && (left > 0 || turn())) {
                    int part = (int) Math.min(length - done, left);
                    from.readFully(into, offset + done, part);
                    left -= part;
                    done += part;
                }
                return done == 0 && length > 0 ? -1 : done;
            } catch (TException e) {
                throw new IOException(e.getMessage(), e);
            }
        }

        /** Changes from the original to a patch, or back; false at the end. */
        private boolean turn() throws TException {
            if (from == patches) {
                from = original;
                left = patchesLeft > 0 ? patches.readLong() : base.size() - original.position();
                return true;
            }
            if (patchesLeft == 0) {
                return false;
            }
            patchesLeft--;
            original.skipBytes(patches.readInt());
            from = patches;
            left = Integer.BYTES + (long) patches.peekInt();
            return true;
        }
    }
}
