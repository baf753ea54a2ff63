package dev.wdproxy.spi;

import java.util.List;
import java.util.Optional;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;

/**
 * A Thrift struct as numbered fields, for bytes that Hive 4.1's classes cannot express or that should move undecoded.
 * The runtime implements it. Like its {@link Message}, it is immutable, and lasts until the client's call ends. It is
 * safe on any thread.
 *
 * <p>A field is known by its id and its type together, as Thrift's readers know it. So a struct can carry one id in two
 * types, and each reader takes the one that it expects. Types are constants of {@link TType}.
 */
public interface RawStruct {
    boolean has(int id, byte type);

    /** The struct in a field. */
    Optional<RawStruct> struct(int id) throws TException;

    /** Decodes the value of a field. */
    <T> Optional<T> read(int id, byte type, Mapper<TProtocol, T> reader) throws TException;

    /** This struct with a field set to the one value that the writer writes. */
    RawStruct with(int id, byte type, Writer value) throws TException;

    /** This struct with a field set to another struct. */
    RawStruct with(int id, RawStruct value);

    /** This struct with a field set to that of another, undecoded; unchanged if the other has no such field. */
    RawStruct with(int id, byte type, RawStruct source, int sourceId);

    /** This struct with a field set to a list of structs. */
    RawStruct withList(int id, List<RawStruct> elements);

    /** A struct without any field, to build on. */
    RawStruct blank();

    /**
     * Writes one value. Plugins implement it; it runs on the thread that passes it, and a throw comes out of
     * {@code with}.
     */
    @FunctionalInterface
    interface Writer {
        void write(TProtocol out) throws TException;
    }
}
