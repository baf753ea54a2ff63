package dev.wdproxy.runtime.wire;

import java.io.IOException;
import java.io.InputStream;
import org.apache.thrift.TException;

/**
 * String replacements for a message on disk. Renaming a large reply changes a few bytes in a thousand, so they are
 * applied while the message is read, and the file is not written a second time.
 */
final class Patches {
    private final Bytes base;

    /**
     * For each patch: the bytes kept before it, the bytes that it replaces, and the new string. The log can spill too.
     */
    private final Output log;

    private long coveredUpTo;
    private long size;
    private long count;

    Patches(Bytes base, Scratch scratch) {
        this.base = base;
        log = scratch.newOutput(Bytes.CHUNK);
        size = base.size();
    }

    /** Adds a patch. Patches must be added in the order of their positions. */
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

        /** The current source: the original or the patch log. {@code left} more bytes come from it. */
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
                while (done < length && (left > 0 || switchSource())) {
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

        /** Switches from the original to the next patch, or back. Returns false at the end. */
        private boolean switchSource() throws TException {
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
