package dev.wdproxy.runtime.wire;

import dev.wdproxy.runtime.memory.Account;
import java.io.IOException;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The memory account and spill file of one call, freed when it ends. A late leg of a fan-out may still be writing then.
 */
public final class Scratch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scratch.class);

    private final SpillSpace space;
    private final Account memory;
    private @Nullable FileChannel file;
    private long blocks;
    private long reserved;
    private long buffers;
    private boolean closed;

    public Scratch(SpillSpace space) {
        this.space = space;
        memory = space.budget().newAccount();
    }

    /** The account that is charged for what the call decodes and collects. */
    public Account memory() {
        return memory;
    }

    /** Returns an independent scratch space, for work that outlives this call. */
    public Scratch newScratch() {
        return new Scratch(space);
    }

    /**
     * An output for part of a message, such as a row. It is not charged, so it must be dropped before the next is made.
     */
    public Output newOutput(long expectedSize) {
        return new Output(this, (int) Math.min(expectedSize, space.threshold()), space.threshold(), false);
    }

    /** An output for a whole message, which may be held until the call ends. It spills early if the budget is full. */
    public Output newBudgetedOutput(long expectedSize) {
        long capacity = expectedSize > space.threshold() ? Bytes.CHUNK : expectedSize;
        return new Output(this, (int) Math.min(capacity, space.threshold()), space.threshold(), true);
    }

    synchronized boolean tryAcquireBuffer(int bytes) {
        boolean granted = !closed && space.budget().tryAcquireBuffer(bytes, buffers);
        buffers += granted ? bytes : 0;
        return granted;
    }

    synchronized void releaseBuffer(int bytes) {
        if (!closed) {
            space.budget().releaseBuffer(bytes);
            buffers -= bytes;
        }
    }

    synchronized FileChannel file() throws IOException {
        requireOpen();
        if (file == null) {
            file = space.newFile();
        }
        return file;
    }

    /** Allocates a block in the spill file, and returns its offset. */
    synchronized long newBlock() {
        return blocks++ * SpilledMessage.BLOCK;
    }

    synchronized void reserve(long bytes) throws IOException {
        requireOpen();
        space.reserve(bytes);
        reserved += bytes;
    }

    private void requireOpen() throws IOException {
        if (closed) {
            throw new IOException("the call has ended");
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        memory.close();
        if (buffers > 0) {
            space.budget().releaseBuffer(buffers);
            buffers = 0;
        }
        if (file == null) {
            return;
        }
        try {
            file.close();
        } catch (IOException e) {
            LOG.warn("Could not close a spill file", e);
        }
        file = null;
        space.release(reserved);
    }
}
