package dev.wdproxy.runtime.wire;

import dev.wdproxy.runtime.memory.Account;
import java.io.IOException;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The memory and the spill file of one call, freed when it ends. A late leg of a fan-out may still be writing then. */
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

    /** What the call decodes and collects counts here. */
    public Account memory() {
        return memory;
    }

    /** A new one, for work that outlasts this one's call. */
    public Scratch another() {
        return new Scratch(space);
    }

    /** For a part of a message, such as a row, which is dropped before the next is made. */
    public Output newOutput(long expectedSize) {
        return new Output(this, (int) Math.min(expectedSize, space.threshold()), space.threshold(), false);
    }

    /** For a whole message, which may be held until the call ends. It spills early if the budget has no room for it. */
    public Output newBudgetedOutput(long expectedSize) {
        long capacity = expectedSize > space.threshold() ? Bytes.CHUNK : expectedSize;
        return new Output(this, (int) Math.min(capacity, space.threshold()), space.threshold(), true);
    }

    synchronized boolean tryTakeBuffer(int bytes) {
        boolean granted = !closed && space.budget().tryTakeBuffer(bytes, buffers);
        buffers += granted ? bytes : 0;
        return granted;
    }

    synchronized void giveBuffer(int bytes) {
        if (!closed) {
            space.budget().giveBuffer(bytes);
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

    /** Where in the file it starts. */
    synchronized long newBlock() {
        return blocks++ * Spilled.BLOCK;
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
            space.budget().giveBuffer(buffers);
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
