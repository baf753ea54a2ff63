package dev.wdproxy.runtime.wire;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.wdproxy.runtime.memory.Budget;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The space that all calls share: the memory budget, and the disk for messages that do not fit in memory. */
public final class SpillSpace {
    private final Path directory;
    private final int threshold;
    private final long capacity;
    private final Budget budget;
    private final AtomicLong used = new AtomicLong();

    /** Creates a space with its own budget, of the default size. */
    public SpillSpace(Path directory, int threshold, long capacity) {
        this(directory, threshold, capacity, new Budget(Budget.defaultSize(), Duration.ZERO));
    }

    public SpillSpace(Path directory, int threshold, long capacity, Budget budget) {
        this.budget = budget;
        this.directory = directory;
        this.threshold = threshold;
        this.capacity = capacity;
    }

    public Budget budget() {
        return budget;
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
