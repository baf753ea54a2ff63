package dev.wdproxy.spi;

import java.util.List;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * A complete, successful answer; a declared exception is thrown instead. See {@link Message}.
 *
 * <p>Its <i>rows</i> are the elements of its outermost lists that name objects: the names in a listing, the keys in a
 * list of constraints, the events in a page of notifications.
 */
public interface Reply extends Message<Reply> {
    /** A copy of the whole result, as the method of {@code Iface} returns it; null if there is none. */
    @Nullable
    Object value() throws TException;

    /**
     * Leaves out each row that names an object which does not pass. A notification becomes a placeholder with the same
     * id instead, since its readers take a gap for lost events.
     *
     * @throws CallRefusedException if such an object is named outside any row
     */
    Reply retain(Filter<Target> visible) throws TException;

    /**
     * Lists each row once under every name that its database is given, so not at all if it is given none. Any other
     * database in the row gets the first of its names.
     */
    Reply expandDatabases(Mapper<String, List<String>> names) throws TException;

    /** This reply with the rows of others, to the same operation, after its own. */
    Reply append(List<Reply> others) throws TException;
}
