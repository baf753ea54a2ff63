package dev.wdproxy.distribution.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TTransport;

/** A reply to get_partitions of any length, made or checked a partition at a time by changing digits in ready bytes. */
final class PartitionBytes {
    private static final String TABLE_PREFIX = Catalog.TABLE + "_";
    private static final byte[] END = {TType.STOP};

    private final int count;
    private final byte[] partition;
    private final int valueAt;
    private final int locationValueAt;

    PartitionBytes(String database, int count) throws TException {
        this.count = count;
        partition = new TSerializer().serialize(Catalog.partition(database, table(count), 0));
        String text = new String(partition, ISO_8859_1);
        valueAt = text.indexOf(Catalog.value(0));
        locationValueAt = text.indexOf(Catalog.value(0), valueAt + 1);
    }

    /** The name of the table with so many partitions. */
    static String table(int count) {
        return TABLE_PREFIX + count;
    }

    static int count(String table) {
        return Integer.parseInt(table.substring(TABLE_PREFIX.length()));
    }

    /** Writes what follows the message's header. */
    void write(OutputStream out) throws IOException {
        out.write(start(count));
        for (int i = 0; i < count; i++) {
            out.write(partition(i));
        }
        out.write(END);
    }

    /** The same for the partitions with these names. */
    void write(OutputStream out, List<String> names) throws IOException {
        out.write(start(names.size()));
        for (String name : names) {
            out.write(partition(Catalog.index(name.substring(name.indexOf('=') + 1))));
        }
        out.write(END);
    }

    /** Reads what follows the message's header, and fails at the first partition that differs. */
    void check(TTransport in) throws TException {
        byte[] buffer = new byte[partition.length];
        checkState(nextIs(start(count), in, buffer), "The reply is not a list of %s partitions", count);
        checkFirst(count, in);
    }

    /** Reads what follows the list's header, which must be the table's first so many partitions. */
    void checkFirst(int partitions, TTransport in) throws TException {
        byte[] buffer = new byte[partition.length];
        for (int i = 0; i < partitions; i++) {
            checkState(nextIs(partition(i), in, buffer), "Partition %s of %s is wrong", i, partitions);
        }
        checkState(nextIs(END, in, buffer), "The reply goes on after %s partitions", partitions);
    }

    private static boolean nextIs(byte[] expected, TTransport in, byte[] buffer) throws TException {
        in.readAll(buffer, 0, expected.length);
        return Arrays.equals(expected, 0, expected.length, buffer, 0, expected.length);
    }

    /** The headers of field 0 and of its list. */
    private static byte[] start(int size) {
        return ByteBuffer.allocate(8)
                .put(TType.LIST)
                .putShort((short) 0)
                .put(TType.STRUCT)
                .putInt(size)
                .array();
    }

    private byte[] partition(int index) {
        byte[] value = Catalog.value(index).getBytes(ISO_8859_1);
        System.arraycopy(value, 0, partition, valueAt, value.length);
        System.arraycopy(value, 0, partition, locationValueAt, value.length);
        return partition;
    }
}
