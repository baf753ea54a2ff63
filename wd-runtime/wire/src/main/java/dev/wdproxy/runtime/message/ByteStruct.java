package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.Input;
import dev.wdproxy.runtime.wire.Output;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.Transports;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Mapper;
import dev.wdproxy.spi.RawStruct;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A struct whose fields are slices of the original bytes. Nothing is copied until it becomes a message. */
final class ByteStruct implements RawStruct {
    /** Hive's structs have fewer than 30 fields. The limit bounds the memory of the index. */
    private static final int MAX_FIELDS = 1024;

    private final List<Entry> fields;
    private final Scratch scratch;

    private ByteStruct(List<Entry> fields, Scratch scratch) {
        this.fields = fields;
        this.scratch = scratch;
    }

    static ByteStruct of(Bytes bytes, Scratch scratch) throws TException {
        return index(bytes, 0, scratch);
    }

    private static ByteStruct index(Bytes bytes, long start, Scratch scratch) throws TException {
        List<Entry> fields = new ArrayList<>();
        Input in = bytes.openAt(start);
        for (byte type = in.readByte(); type != TType.STOP; type = in.readByte()) {
            if (fields.size() == MAX_FIELDS) {
                throw new CallRefusedException("a struct has more than " + MAX_FIELDS + " fields");
            }
            short id = in.readShort();
            long from = in.position();
            in.skip(type, 0);
            fields.add(new Entry(id, type, new Slice(bytes, from, in.position() - from)));
        }
        return new ByteStruct(fields, scratch);
    }

    Bytes toBytes() throws TException {
        return bytesOf(this::writeTo);
    }

    @Override
    public boolean has(int id, byte type) {
        return find(id, type) != null;
    }

    @Override
    public Optional<RawStruct> struct(int id) throws TException {
        Value value = find(id, TType.STRUCT);
        if (value instanceof Slice slice) {
            return Optional.of(index(slice.source(), slice.start(), scratch));
        }
        return value == null ? Optional.empty() : Optional.of(of(bytesOf(value), scratch));
    }

    @Override
    public <T> Optional<T> read(int id, byte type, Mapper<TProtocol, T> reader) throws TException {
        Value value = find(id, type);
        if (value instanceof Slice slice) {
            return Optional.of(
                    DecodedObjects.read(slice.source().openAt(slice.start()), slice.length(), reader, scratch));
        }
        if (value == null) {
            return Optional.empty();
        }
        Bytes bytes = bytesOf(value);
        return Optional.of(DecodedObjects.read(bytes.open(), bytes.size(), reader, scratch));
    }

    @Override
    public RawStruct with(int id, byte type, Writer value) throws TException {
        Bytes written = bytesOf(out -> value.write(Transports.binaryWriter(out)));
        Input in = written.open();
        in.skip(type, 0);
        if (in.position() != written.size()) {
            throw new IllegalArgumentException("more than one value was written to field " + id);
        }
        return set(id, type, new Slice(written, 0, written.size()));
    }

    @Override
    public RawStruct with(int id, RawStruct value) {
        return set(id, TType.STRUCT, ((ByteStruct) value)::writeTo);
    }

    @Override
    public RawStruct with(int id, byte type, RawStruct source, int sourceId) {
        Value value = ((ByteStruct) source).find(sourceId, type);
        return value == null ? this : set(id, type, value);
    }

    @Override
    public RawStruct withList(int id, List<RawStruct> elements) {
        List<RawStruct> structs = List.copyOf(elements);
        return set(id, TType.LIST, out -> {
            out.writeByte(TType.STRUCT);
            out.writeInt(structs.size());
            for (RawStruct struct : structs) {
                ((ByteStruct) struct).writeTo(out);
            }
        });
    }

    @Override
    public RawStruct blank() {
        return new ByteStruct(List.of(), scratch);
    }

    /** Finds a field. If it is repeated, the last one wins, as in Thrift's readers. */
    private @Nullable Value find(int id, byte type) {
        Value found = null;
        for (Entry field : fields) {
            found = field.is(id, type) ? field.value() : found;
        }
        return found;
    }

    private ByteStruct set(int id, byte type, Value value) {
        List<Entry> changed = new ArrayList<>(fields);
        changed.removeIf(field -> field.is(id, type));
        changed.add(new Entry(id, type, value));
        changed.sort(Comparator.comparingInt(Entry::id));
        return new ByteStruct(changed, scratch);
    }

    private void writeTo(Output out) throws TException {
        for (Entry field : fields) {
            out.writeFieldHeader(field.type(), field.id());
            field.value().writeTo(out);
        }
        out.writeByte(TType.STOP);
    }

    private Bytes bytesOf(Value value) throws TException {
        Output out = scratch.newBudgetedOutput(64);
        value.writeTo(out);
        return out.finish();
    }

    private record Entry(int id, byte type, Value value) {
        boolean is(int otherId, byte otherType) {
            return id == otherId && type == otherType;
        }
    }

    @FunctionalInterface
    private interface Value {
        void writeTo(Output out) throws TException;
    }

    private record Slice(Bytes source, long start, long length) implements Value {
        @Override
        public void writeTo(Output out) throws TException {
            source.copyTo(out, start, length);
        }
    }
}
