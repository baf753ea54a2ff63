package dev.wdproxy.runtime.wire;

import static java.util.Objects.requireNonNull;

import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Makes an edited copy of some bytes in one pass. Nothing is copied until the first change. */
public final class Editor {
    private static final int ROOM_FOR_CHANGES = 64;

    private final Bytes source;
    private final Scratch scratch;
    private final Input input;
    private @Nullable Output output;
    private @Nullable Patches patches;

    /** The only change so far to a small source. It needs no copy unless a second change follows. */
    private @Nullable Replacement first;

    public Editor(Bytes source, Scratch scratch) {
        this.source = source;
        this.scratch = scratch;
        input = source.open();
    }

    /** The source. Bytes read from it go into the result, except between {@link #cut} and {@link #resume}. */
    public Input input() {
        return input;
    }

    /** Stops copying the input to the result, and returns the output to which the replacement is written. */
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

    /** Replaces the next string of the input. */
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

    /** Reads the next value of the input and returns its bytes. In an edit, call this only after {@link #cut}. */
    public Bytes take(byte type) throws TException {
        return input.readValue(type, scratch.newOutput(0));
    }

    /** Rewrites the next list of the input, one element at a time. */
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

    /** Returns the result once the whole source has been read, or the source itself if nothing was changed. */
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

    /** Writes zero or more elements in place of one element of a list. */
    @FunctionalInterface
    public interface ElementRewriter {
        /** Returns the number of elements written. */
        int rewrite(Bytes element, Output out) throws TException;
    }
}
