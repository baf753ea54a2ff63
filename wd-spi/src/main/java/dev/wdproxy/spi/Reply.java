package dev.wdproxy.spi;

import dev.wdproxy.spi.Advanced.Audience;
import java.util.List;
import java.util.function.Function;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * The complete, successful result of a call. If the metastore answers with an exception, that is thrown instead. The
 * runtime implements it. Like any {@link Message}, it is immutable, and safe to use on any thread until the client's
 * call ends.
 *
 * <p>A reply's <i>rows</i> are the elements of its outermost lists that name objects. Examples are the names in a
 * listing, the keys in a list of constraints, and the events in a page of notifications.
 */
public interface Reply extends Message<Reply> {
    /**
     * Decodes the whole result, as the method of {@code Iface} returns it. The result is a copy, or null if there is
     * none.
     */
    @Nullable
    Object value() throws TException;

    /**
     * A copy in which the mapper has rebuilt every list of structs of a class, one batch at a time. The mapper may
     * change, remove, add and reorder the elements of a batch. An empty list is passed as one empty batch.
     *
     * @param batchSize the most elements in a batch. Batches of large structs are smaller, unless this is
     *     {@link Integer#MAX_VALUE}
     * @param key identifies a struct. Fields that Hive 4.1's classes do not know stay with each struct that the mapper
     *     returns, and also carry over to a copy with the same key
     */
    <T extends TBase<T, ?>> Reply mapLists(
            Class<T> type, int batchSize, Function<T, ?> key, Mapper<List<T>, List<T>> mapper) throws TException;

    /**
     * A copy without the rows that name an object which the filter rejects. A notification is replaced by a placeholder
     * with the same id instead, because readers take a gap in the ids for lost events. Rows are processed one at a
     * time, so the filter may be asked about the same object more than once.
     *
     * @throws CallRefusedException if a rejected object is named outside any row
     */
    Reply retain(Filter<Target> visible) throws TException;

    /**
     * A copy in which each row appears once for every name that the mapper gives its database. If the mapper gives no
     * names, the row is removed. Any other database in the row gets the first of its names.
     */
    @Advanced(Audience.ROUTER)
    Reply expandDatabases(Mapper<String, List<String>> names) throws TException;

    /** A copy with the rows of other replies added after its own. They must be replies to the same operation. */
    Reply append(List<Reply> others) throws TException;
}
