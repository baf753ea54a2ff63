package dev.wdproxy.spi;

import dev.wdproxy.spi.Advanced.Audience;
import dev.wdproxy.spi.operation.Operation;
import java.util.List;
import java.util.Set;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;

/**
 * The methods that {@link Call} and {@link Reply} have in common. A message holds Thrift bytes, and decodes only the
 * parts that a plugin asks for. It is immutable: each change returns a new message. The runtime implements it. It is
 * safe to use on any thread, but only until the client's call ends, when its bytes are freed.
 *
 * <p>Mappers and filters run on the calling thread. If one throws, the exception propagates and the message is
 * unchanged. Bytes that cannot be decoded cause a {@link TException}.
 *
 * <p>Decoded data counts against wd's memory budget: while a mapper or filter runs, or otherwise for as long as the
 * plugin keeps it. So any method may wait for memory, or throw a {@link ProxyException}. {@code map} and {@code filter}
 * decode one struct at a time, and first split any {@code PartitionSpec} over 1 MB into several.
 *
 * @param <M> {@link Call} or {@link Reply}
 */
public interface Message<M extends Message<M>> {
    Operation operation();

    /** Its length in bytes, in Thrift's binary protocol. */
    long size();

    /**
     * The distinct databases and tables that it names, starting with the one that the call is about. This decodes no
     * structs.
     */
    List<Target> targets() throws TException;

    /** Its outermost struct, not decoded: a call's arguments, or a reply's result with the return value in field 0. */
    @Advanced({Audience.ROUTER, Audience.TRANSLATOR})
    RawStruct raw() throws TException;

    /**
     * A copy that stays valid after the client's call ends. It takes {@link #size} bytes of heap, so check the size
     * first.
     */
    Snapshot snapshot() throws TException;

    /**
     * Decodes every struct of a class in this message. A struct nested in another of the same class is returned only as
     * part of the outer one.
     */
    <T extends TBase<T, ?>> List<T> find(Class<T> type) throws TException;

    /**
     * A copy in which the mapper has replaced each struct that {@link #find} would return. Structs are decoded one at a
     * time. The mapper may change its argument and return it. Fields and enum values that Hive 4.1's classes do not
     * know are kept.
     */
    <T extends TBase<T, ?>> M map(Class<T> type, Mapper<T, T> mapper) throws TException;

    /**
     * Like {@link #map}, but only for structs in which one of the given fields is set and is not an empty string. That
     * is checked on the bytes, so other structs are not decoded, and a message without a match is not copied.
     */
    <T extends TBase<T, F>, F extends TFieldIdEnum> M mapHaving(Class<T> type, Set<F> fields, Mapper<T, T> mapper)
            throws TException;

    /**
     * Like {@link #map}, for a change made in place. This is more convenient with Hive's setters, which return nothing.
     */
    default <T extends TBase<T, ?>> M edit(Class<T> type, Change<T> change) throws TException {
        return map(type, struct -> {
            change.apply(struct);
            return struct;
        });
    }

    /**
     * A copy in which the mapper has replaced the storage location of every catalog, database, table and partition.
     * That includes a table's skewed locations and Spark's {@code path} parameter. The mapper never gets a null or
     * empty location.
     *
     * <p>Relative paths, table properties such as Iceberg's {@code metadata_location}, and the text of notifications
     * are not changed.
     */
    default M mapLocations(Mapper<String, String> locations) throws TException {
        return new Locations(locations).mapIn(this);
    }

    /**
     * A copy in which every list of structs of a class keeps only those that pass the filter. A struct outside a list
     * is always kept.
     */
    <T extends TBase<T, ?>> M filter(Class<T> type, Filter<T> filter) throws TException;

    /**
     * A copy in which the mapper has replaced every database name, in each field that the table of operations marks as
     * one. It works on the bytes, without decoding structs. The mapper gets canonical names.
     */
    M renameDatabases(Mapper<String, String> names) throws TException;
}
