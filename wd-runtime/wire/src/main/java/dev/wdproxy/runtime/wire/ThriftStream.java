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
 * Reads and writes whole messages on one connection, for one thread at a time. After a {@link TTransportException} or a
 * {@link TProtocolException} the stream is out of sync and must be closed; after a {@link ProxyException} it is still
 * usable.
 */
public final class ThriftStream {
    static final int MAX_HEADER = 512;
    private static final int VERSION_1 = 0x80010000;

    private final Dialect dialect;
    private final @Nullable Deframer frames;
    private final Input input;
    private final OutputStream output;

    /** Creates a stream that holds a read buffer only from {@link #readHeader} until {@link #releaseBuffer}. */
    public ThriftStream(InputStream in, OutputStream out, Dialect dialect) {
        this(in, out, dialect, 0);
    }

    public ThriftStream(InputStream in, OutputStream out, Dialect dialect, int bufferSize) {
        this.dialect = dialect;
        frames = dialect.framed() ? new Deframer(in) : null;
        input = new Input(frames != null ? frames : in, bufferSize);
        output = new Buffers.BufferedOutput(out);
    }

    /** Blocks until the next message begins. Returns false if the peer closes instead. */
    public boolean awaitMessage() throws TException {
        return input.hasMore();
    }

    /** True if no byte of the next message has been read from the socket, so that another stream could take over. */
    public boolean isBetweenMessages() {
        return input.buffered() == 0 && (frames == null || frames.isBetweenFrames());
    }

    public TMessage readHeader() throws TException {
        input.borrowWindow();
        input.limitTo(MAX_HEADER);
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
        input.limitTo(maxSize);
        Output body = scratch.newBudgetedOutput(input.buffered());
        Bytes bytes = dialect.compact() ? Compact.readBody(input, body) : input.readValue(TType.STRUCT, body);
        // The limit is otherwise checked only when the window is refilled, which a short message never needs.
        input.checkSize(0);
        return bytes;
    }

    /** Returns the read buffer to the thread's cache, unless it holds part of the next message. */
    public void releaseBuffer() {
        input.returnWindow();
    }

    /**
     * Sends a message, a small one in a single write. Nothing has been sent if this throws a {@link ProxyException}.
     */
    public void write(TMessage header, Bytes body, Scratch scratch) throws TException {
        append(header, body, scratch);
        flush();
    }

    /** Like {@link #write}, but part of the message may stay buffered until the next {@link #flush}. */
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

    /** Flushes the output. This also ends a one-way call, for a transport such as HTTP that must still respond. */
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
