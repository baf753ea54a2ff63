package dev.wdproxy.spi;

import dev.wdproxy.spi.Advanced.Audience;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.VersionChangedException;
import dev.wdproxy.spi.operation.HiveVersion;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;

/**
 * The interceptors that follow the current one, and finally the metastore. Most plugins need only {@link #proceed}, and
 * {@link #client} for side calls.
 *
 * <p>The runtime implements it, and it is safe to use on any thread. Pass it only the intercepted call or a call
 * derived from that one, and only until the client's call ends.
 */
public interface Chain {
    /**
     * Passes a call to the next interceptor, and waits for the complete reply. The call may be of another operation
     * than the intercepted one.
     *
     * @throws TException the metastore's own exception, as Hive's class, or a {@link ProxyException}
     */
    Reply proceed(Call call) throws TException;

    /**
     * A client for side calls: extra calls that an interceptor makes while it handles a call. They run through the rest
     * of the chain, with the caller and the metastore of the given call.
     */
    ThriftHiveMetastore.Iface client(Call call);

    /**
     * A read-only client of any metastore, for interceptors that run before the guards. It uses the metastore's own
     * database names. Its calls pass that metastore's guards as the given call's caller, so it sees what that caller
     * may see.
     */
    ThriftHiveMetastore.Iface reader(Call call, Metastore metastore);

    /**
     * Passes several calls on in parallel, and waits until each has ended or its {@link Call#withTimeout timeout} has
     * passed.
     *
     * @return one answer for each call, in the same order
     */
    @Advanced(Audience.ROUTER)
    List<Answer> fanOut(List<Call> calls);

    /**
     * Runs work on another thread, where it may outlast the client's call. The work receives a copy of the read, with
     * the same caller, metastore and endpoint, and no timeout. Until it returns, it may pass that copy to this chain
     * and use the replies.
     *
     * @return a future that completes when the work ends, and holds any exception that it threw
     * @throws IllegalArgumentException if the call is not a read
     */
    default Future<?> inBackground(Call read, Consumer<Call> work) throws TException {
        throw new ProxyException("this chain runs nothing in the background");
    }

    /**
     * Asks the guards whether they would allow a call, without sending it. For interceptors that run before the guards.
     *
     * @throws TException the exception with which a guard refuses the call
     */
    void check(Call call) throws TException;

    /**
     * The Hive version of the endpoint that a routed call would reach. It is cached until a connection to that endpoint
     * fails, so this seldom blocks.
     *
     * <p>Mark any call that depends on the result with {@link Call#assuming(HiveVersion)}. If the given call already
     * assumes a version, that version is returned, so that a change is reported to the interceptor that assumed it
     * first.
     *
     * @throws MetastoreUnavailableException if the version is not cached and the metastore cannot be asked
     */
    @Advanced({Audience.ROUTER, Audience.TRANSLATOR})
    HiveVersion version(Call call) throws TException;

    /**
     * What the server that a routed call would reach supports. It is cached like the {@link #version}, and describes a
     * vendor's build more exactly. Mark any call that depends on the result with {@link Call#assuming(Abilities)}.
     *
     * @throws VersionChangedException if the call already assumes a different server
     * @throws MetastoreUnavailableException if the result is not cached and the metastore cannot be asked
     */
    Abilities abilities(Call call) throws TException;

    /**
     * Looks up what a routed call's lock id refers to, or else the locks of the transactions that the call names.
     *
     * <p>Locks that were granted through this chain are known without a request. For any other, wd lists the
     * metastore's locks once, bypassing the guards, and all guards share the result. If the lock is not in that list,
     * wd answers the call itself and does not forward it, because the metastore might have granted that id in the
     * meantime.
     *
     * @throws TException if the metastore fails to list its locks
     */
    default HeldLocks.Found heldLocks(Call call) throws TException {
        throw new ProxyException("this chain cannot tell what a lock's id stands for");
    }

    /**
     * True if {@link #heldLocks} knows every lock of the transactions that a routed call names, without asking the
     * metastore. If false, the client may have taken more locks through another replica of wd.
     */
    @Advanced(Audience.ROUTER)
    default boolean knowsAllLocks(Call call) throws TException {
        return false;
    }

    /** The result of one call of a {@link Chain#fanOut}. The runtime implements it. */
    @Advanced(Audience.ROUTER)
    @FunctionalInterface
    interface Answer {
        /** Returns the reply, or throws what {@link Chain#proceed} would have thrown. */
        Reply get() throws TException;
    }
}
