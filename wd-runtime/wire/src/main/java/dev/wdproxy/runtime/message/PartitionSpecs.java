package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Input;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.spi.operation.Shape;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Splits large partition specs. One spec can hold all of a table's partitions, which is too much to decode at once.
 * Specs always come in lists, and a list means the partitions of all its specs, so splitting one changes no meaning.
 */
final class PartitionSpecs {
    private static final int MAX_UNSPLIT_SIZE = 1 << 20;
    private static final int SLICE = 1 << 17;

    /** The field id of the partition list, in both forms of a spec. */
    private static final int PARTITIONS = 1;

    private PartitionSpecs() {}

    /** Returns the message with its large specs split, if specs are the class that will be decoded. */
    static Bytes splitFor(Class<?> decoded, Bytes message, Shape root, Scratch scratch) throws TException {
        if (decoded != PartitionSpec.class || message.size() <= MAX_UNSPLIT_SIZE) {
            return message;
        }
        return StructWalker.eachList(
                message,
                root,
                PartitionSpec.class,
                editor -> editor.rewriteList((spec, out) -> split(spec, out, scratch)),
                scratch);
    }

    /** Splits one spec. Each slice repeats all bytes around the partition list, so no field is lost. */
    private static int split(Bytes spec, Output out, Scratch scratch) throws TException {
        Span list = spec.size() > MAX_UNSPLIT_SIZE ? partitionsIn(spec) : null;
        if (list == null) {
            spec.copyTo(out);
            return 1;
        }
        Output rest = scratch.newOutput(0);
        spec.copyTo(rest, list.end(), spec.size() - list.end());
        Bytes tail = rest.finish();
        // A slice is at least as large as the repeated bytes, which could otherwise outweigh the partitions.
        long slice = Math.max(SLICE, list.start() + tail.size());
        Input in = spec.openAt(list.start());
        byte type = in.readByte();
        int slices = 0;
        for (int left = in.readSize(); left > 0; slices++) {
            spec.copyTo(out, 0, list.start());
            out.writeByte(type);
            long sizeAt = out.position();
            out.writeInt(0);
            int count = 0;
            for (; left > 0 && out.position() - sizeAt < slice; left--, count++) {
                in.copyElements(type, 1, out);
            }
            out.patchInt(sizeAt, count);
            tail.copyTo(out);
        }
        return slices;
    }

    /**
     * Finds the spec's partition list. Null unless exactly one is non-empty: a second would be repeated in each slice.
     */
    private static @Nullable Span partitionsIn(Bytes spec) throws TException {
        Span found = null;
        int lists = 0;
        Input in = spec.open();
        for (byte type = in.readByte(); type != TType.STOP; type = in.readByte()) {
            short id = in.readShort();
            if (type != TType.STRUCT
                    || (id != PartitionSpec._Fields.SHARED_SDPARTITION_SPEC.getThriftFieldId()
                            && id != PartitionSpec._Fields.PARTITION_LIST.getThriftFieldId())) {
                in.skip(type, 1);
                continue;
            }
            for (byte inner = in.readByte(); inner != TType.STOP; inner = in.readByte()) {
                boolean isPartitions = in.readShort() == PARTITIONS && inner == TType.LIST;
                long start = in.position();
                in.skip(inner, 2);
                if (isPartitions && in.position() - start > 1 + Integer.BYTES) {
                    found = new Span(start, in.position());
                    lists++;
                }
            }
        }
        return lists == 1 ? found : null;
    }

    private record Span(long start, long end) {}
}
