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
}
