package dev.wdproxy.runtime.wire;

import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TTransportException;

/** Converts between the compact protocol on a socket and the binary protocol that wd uses internally. */
final class Compact {
    private Compact() {}

    static TMessage readHeader(Input socket) throws TException {
        try {
            return new TCompactProtocol(Transports.reading(socket), ThriftStream.MAX_HEADER, 0).readMessageBegin();
        } catch (TTransportException e) {
            throw e.getCause() instanceof TProtocolException malformed ? malformed : e;
        } catch (TProtocolException | IndexOutOfBoundsException e) {
            throw new TProtocolException(TProtocolException.BAD_VERSION, "it is not in Thrift's compact protocol", e);
        }
    }

    static Bytes readBody(Input socket, Output binary) throws TException {
        Transcoder.StringCopier strings = () -> {
            int length = readLength(socket);
            binary.writeInt(length);
            copy(socket, length, binary);
        };
        try {
            new Transcoder(new TCompactProtocol(Transports.reading(socket)), Transports.binaryWriter(binary), strings)
                    .copyStruct();
        } catch (TTransportException e) {
            throw e.getCause() instanceof TProtocolException malformed ? malformed : e;
        } catch (IndexOutOfBoundsException e) {
            throw new TProtocolException(TProtocolException.INVALID_DATA, "a number is malformed", e);
        }
        return binary.finish();
    }

    static Bytes encode(TMessage header, Bytes body, Scratch scratch) throws TException {
        Input binary = body.open();
        Output message = scratch.newBudgetedOutput(body.size());
        TProtocol compact = new TCompactProtocol(Transports.writing(message));
        compact.writeMessageBegin(header);
        Transcoder.StringCopier strings = () -> {
            int length = binary.readSize();
            writeLength(message, length);
            copy(binary, length, message);
        };
        new Transcoder(new TBinaryProtocol(Transports.reading(binary)), compact, strings).copyStruct();
        return message.finish();
    }

    private static void copy(Input from, int length, Output to) throws TException {
        from.startCopying(to);
        try {
            from.skipBytes(length);
        } finally {
            from.stopCopying();
        }
    }

    private static int readLength(Input input) throws TException {
        long length = 0;
        for (int shift = 0; shift < 35; shift += 7) {
            byte part = input.readByte();
            length |= (long) (part & 0x7f) << shift;
            if (part >= 0) {
                input.checkSize(length > Integer.MAX_VALUE ? -1 : length);
                return (int) length;
            }
        }
        throw new TProtocolException(TProtocolException.INVALID_DATA, "a length is malformed");
    }

    private static void writeLength(Output output, int length) {
        int left = length;
        for (; left > 0x7f; left >>>= 7) {
            output.writeByte(left | 0x80);
        }
        output.writeByte(left);
    }
}
