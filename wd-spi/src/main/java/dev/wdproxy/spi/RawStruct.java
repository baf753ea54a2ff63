package dev.wdproxy.spi;

import dev.wdproxy.spi.Advanced.Audience;
import java.util.List;
import java.util.Optional;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;

/**
 * A Thrift struct as numbered fields. Use it for data that Hive 4.1's classes cannot represent, or to move data without
 * decoding it. The runtime implements it. Like its {@link Message}, it is immutable, and safe to use on any thread
 * until the client's call ends.
 *
 * <p>A field is identified by its id together with its type, as in Thrift's own readers. So a struct can hold two
 * fields with the same id and different types, and each reader takes the one that it expects. Types are the constants
 * of {@link TType}.
 */
@Advanced({Audience.ROUTER, Audience.TRANSLATOR})
public interface RawStruct {
    boolean has(int id, byte type);

    /** The struct in a field, if that field is set. */
    Optional<RawStruct> struct(int id) throws TException;

    /** Decodes the value of a field. */
    <T> Optional<T> read(int id, byte type, Mapper<TProtocol, T> reader) throws TException;

    /** A copy with a field set to the single value that the writer writes. */
    RawStruct with(int id, byte type, Writer value) throws TException;

    /** A copy with a field set to another struct. */
    RawStruct with(int id, RawStruct value);

    /**
     * A copy with a field taken from another struct, without decoding it. If the source lacks that field, nothing
     * changes.
     */
    RawStruct with(int id, byte type, RawStruct source, int sourceId);

    /** A copy with a field set to a list of structs. */
    RawStruct withList(int id, List<RawStruct> elements);

    /** An empty struct, to add fields to. */
    RawStruct blank();

    /**
     * Writes one value. Plugins implement it, and it runs on the thread that passes it. An exception propagates from
     * {@code with}.
     */
    @FunctionalInterface
    interface Writer {
        void write(TProtocol out) throws TException;
    }
}
