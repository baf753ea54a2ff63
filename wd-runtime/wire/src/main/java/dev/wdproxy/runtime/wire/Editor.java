package dev.wdproxy.runtime.wire;

import static java.util.Objects.requireNonNull;

import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Makes a changed copy of some bytes in one pass. Until the first change, nothing is copied. */
public final class Editor {
    private static final int ROOM_FOR_CHANGES = 64;

    private final Bytes source;
    private final Scratch scratch;
    private final Input input;
    private @Nullable Output output;
    private @Nullable Patches patches;

    /** The only change so far to a small source, which needs no copy unless another follows. */
    private @Nullable Replacement first;

    public Editor(Bytes source, Scratch scratch) {
        this.source = source;
        this.scratch = scratch;
        input = source.open();
    }

    /** What is read from here is kept, except between {@link #cut} and {@link #resume}. */
    public Input input() {
        return input;
    }

    /** Stops keeping what is read, and gives the output for what takes its place. */
    public Output cut() throws TException {
        if (patches != null) {
            throw new IllegalStateException("an editor that has replaced strings can do nothing else");
        }
        if (output == null) {
            output = scratch.newBudgetedOutput(source.size() + ROOM_FOR_CHANGES);
            long copied = 0;
            if (first != null) {
                source.copyTo(output, 0, first.start());
                output.writeString(first.value());
                copied = first.end();
            }
            source.copyTo(output, copied, input.position() - copied);
        } else {
            input.stopCopying();
        }
        return output;
    }

    public void resume() {
        input.startCopying(requireNonNull(output));
    }

    /** Puts another string in place of the one that comes next. */
    public void replaceString(String value) throws TException {
        if (output == null && source.isOnDisk()) {
            long start = input.position();
            input.skipString();
            patches = patches == null ? new Patches(source, scratch) : patches;
            patches.replace(start, input.position(), value);
            return;
        }
        if (output == null && first == null && source.isSmall()) {
            long start = input.position();
            input.skipString();
            first = new Replacement(start, input.position(), value);
            return;
        }
        cut().writeString(value);
        input.skipString();
        resume();
    }

    /** Takes out the value that comes next. Only after a cut. */
    public Bytes take(byte type) throws TException {
        return input.readValue(type, scratch.newOutput(0));
    }

    /** Rebuilds the list that comes next from its elements, one at a time. */
    public void rewriteList(ElementRewriter rewriter) throws TException {
        Output out = cut();
        byte type = input.readByte();
        int size = input.readSize();
        out.writeByte(type);
        long sizeAt = out.position();
        out.writeInt(0);
        int written = 0;
        for (int i = 0; i < size; i++) {
            written += rewriter.rewrite(take(type), out);
        }
        out.patchInt(sizeAt, written);
        resume();
    }

    /** The result, once the whole source has been read; the source itself if nothing was cut. */
    public Bytes finish() throws TException {
        if (output == null && first != null) {
            return source.withString(first.start(), first.value());
        }
        if (output == null) {
            return patches == null ? source : patches.finish();
        }
        input.stopCopying();
        return output.finish();
    }

    private record Replacement(long start, long end, String value) {}

    /** Writes what becomes of one element of a list. */
    @FunctionalInterface
    public interface ElementRewriter {
        /** Returns how many elements it wrote. */
        int rewrite(Bytes element, Output out) throws TException;
    }
}
