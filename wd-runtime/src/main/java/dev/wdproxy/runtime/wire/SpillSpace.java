package dev.wdproxy.runtime.wire;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** The disk space that all calls share for messages too large for memory. */
public final class SpillSpace {
    private final Path directory;
    private final int threshold;
    private final long capacity;
    private final AtomicLong used = new AtomicLong();

    /** A call makes a few copies of what it has read, so this is well under the heap. */
    private final AtomicLong memoryLeft = new AtomicLong(Runtime.getRuntime().maxMemory() / 16);

    public SpillSpace(Path directory, int threshold, long capacity) {
        this.directory = directory;
        this.threshold = threshold;
        this.capacity = capacity;
    }

    public long used() {
        return used.get();
    }

    int threshold() {
        return threshold;
    }

    /** On Unix the file is unlinked as it opens, so that not even a killed process leaves it behind. */
    FileChannel newFile() throws IOException {
        return FileChannel.open(Files.createTempFile(directory, "wd-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
    }

    void reserve(long bytes) throws IOException {
        if (used.addAndGet(bytes) > capacity) {
            used.addAndGet(-bytes);
            throw new IOException("all " + capacity + " bytes of spill.max-size are in use");
        }
    }

    void release(long bytes) {
        used.addAndGet(-bytes);
    }

    boolean tryReserveMemory(int bytes) {
        return memoryLeft.getAndUpdate(left -> left >= bytes ? left - bytes : left) >= bytes;
    }

    void releaseMemory(long bytes) {
        memoryLeft.addAndGet(bytes);
    }
}
