package dev.wdproxy.plugin.ssh;

import java.io.IOException;
import java.io.InputStream;

/** A stream whose single bytes come by way of its bulk read. */
abstract class BulkInput extends InputStream {
    @Override
    public abstract int read(byte[] into, int offset, int length) throws IOException;

    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }
}
