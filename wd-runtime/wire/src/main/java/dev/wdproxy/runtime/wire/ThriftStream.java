package dev.wdproxy.runtime.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.ProxyException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/**
 * Whole messages on one connection, for one thread at a time. After a {@link TTransportException} or a
 * {@link TProtocolException} the connection is out of step and must be closed; after a {@link ProxyException} it is not.
 */
public final class ThriftStream {
    static final int MAX_HEADER = 512;
    private static final int VERSION_1 = 0x80010000;

    private final Dialect dialect;
    private final @Nullable Deframer frames;
    private final Input input;
    private final OutputStream output;

    /** One that holds a buffer only from {@link #readHeader} to {@link #rest}. */
    public ThriftStream(InputStream in, OutputStream out, Dialect dialect) {
        this(in, out, dialect, 0);
    }

    public ThriftStream(InputStream in, OutputStream out, Dialect dialect, int bufferSize) {
        this.dialect = dialect;
        frames = dialect.framed() ? new Deframer(in) : null;
        input = new Input(frames != null ? frames : in, bufferSize);
        output = new Buffers.Gathering(out);
    }

    /** Waits for the next message to begin; false if the peer closes instead. */
    public boolean awaitMessage() throws TException {
        return input.hasMore();
    }

    /** Whether nothing of the next message has been taken from the socket, so that another stream could carry on. */
    public boolean hasNothingRead() {
        return input.buffered() == 0 && (frames == null || frames.isBetweenFrames());
    }

    public TMessage readHeader() throws TException {
        input.borrowWindow();
        input.allow(MAX_HEADER);
        if (dialect.compact()) {
            return Compact.readHeader(input);
        }
        int version = input.readInt();
        if ((version & 0xffff0000) != VERSION_1) {
            throw new TProtocolException(TProtocolException.BAD_VERSION, "it is not in Thrift's binary protocol");
        }
        return new TMessage(input.readString(), (byte) version, input.readInt());
    }

    public Bytes readBody(Scratch scratch, long maxSize) throws TException {
        input.allow(maxSize);
        Output body = scratch.newBudgetedOutput(input.buffered());
        Bytes bytes = dialect.compact() ? Compact.readBody(input, body) : input.readValue(TType.STRUCT, body);
        // The allowance is checked only as the window refills, which a short message never makes it do.
        input.checkSize(0);
        return bytes;
    }

    /** Gives up the buffer, unless part of another message is in it. */
    public void rest() {
        input.returnWindow();
    }

    /** Sends a small message in one write. Nothing has been sent if this throws a {@link ProxyException}. */
    public void write(TMessage header, Bytes body, Scratch scratch) throws TException {
        append(header, body, scratch);
        flush();
    }

    /** The same, but some of it may wait for the next {@link #flush}. */
    public void append(TMessage header, Bytes body, Scratch scratch) throws TException {
        byte[] head = dialect.compact() ? new byte[0] : binaryHeader(header);
        Bytes rest = dialect.compact() ? Compact.encode(header, body, scratch) : body;
        long size = head.length + rest.size();
        if (dialect.framed() && size > Integer.MAX_VALUE) {
            throw new ProxyException("a message of " + size + " bytes does not fit in a Thrift frame");
        }
        try {
            if (dialect.framed()) {
                output.write(ByteBuffer.allocate(4).putInt((int) size).array());
            }
            output.write(head);
            rest.writeTo(output);
        } catch (IOException e) {
            throw new TTransportException(Transports.reasonOf(e), e);
        }
    }

    /** Also ends a call that has no answer, for a carrier such as HTTP that must still say something. */
    public void flush() throws TTransportException {
        try {
            output.flush();
        } catch (IOException e) {
            throw new TTransportException(Transports.reasonOf(e), e);
        }
    }

    private static byte[] binaryHeader(TMessage header) {
        byte[] name = header.name.getBytes(UTF_8);
        return ByteBuffer.allocate(name.length + 12)
                .putInt(VERSION_1 | Byte.toUnsignedInt(header.type))
                .putInt(name.length)
                .put(name)
                .putInt(header.seqid)
                .array();
    }
}
