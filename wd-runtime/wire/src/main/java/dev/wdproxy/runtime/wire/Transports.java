package dev.wdproxy.runtime.wire;

import static java.util.Objects.requireNonNullElse;

import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/** Lets Thrift's protocols, and so Hive's structs, read an {@link Input} and write an {@link Output}. */
public final class Transports {
    private static final TConfiguration UNLIMITED =
            new TConfiguration(Integer.MAX_VALUE, Integer.MAX_VALUE, 2 * Input.MAX_DEPTH);

    private Transports() {}

    /** The message of an I/O failure. Java gives none when a socket is closed while a thread is using it. */
    public static String reasonOf(Exception failure) {
        return requireNonNullElse(failure.getMessage(), "the connection was closed");
    }

    /** A reader that refuses any string or container which claims to be longer than the bytes. */
    public static TProtocol binaryReader(Bytes bytes) {
        return new TBinaryProtocol(reading(bytes.open()), bytes.size(), bytes.size());
    }

    public static TProtocol binaryWriter(Output output) {
        return new TBinaryProtocol(writing(output));
    }

    public static TTransport reading(Input input) {
        return new OneWay() {
            @Override
            public int read(byte[] into, int offset, int length) throws TTransportException {
                try {
                    input.readFully(into, offset, length);
                    return length;
                } catch (TTransportException e) {
                    throw e;
                } catch (TException e) {
                    throw new TTransportException(TTransportException.CORRUPTED_DATA, e.getMessage(), e);
                }
            }
        };
    }

    public static TTransport writing(Output output) {
        return new OneWay() {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                output.write(bytes, offset, length);
            }
        };
    }

    /** Disables Thrift's own size tracking: the input has its own limit, and the output spills. */
    private abstract static class OneWay extends TTransport {
        @Override
        public int read(byte[] into, int offset, int length) throws TTransportException {
            throw new UnsupportedOperationException("this transport only writes");
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            throw new UnsupportedOperationException("this transport only reads");
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void open() {}

        @Override
        public void close() {}

        @Override
        public TConfiguration getConfiguration() {
            return UNLIMITED;
        }

        @Override
        public void updateKnownMessageSize(long size) {}

        @Override
        public void checkReadBytesAvailable(long count) {}

        @Override
        public void resetMessageSizeAndConsumedBytes(long size) {}
    }
}
