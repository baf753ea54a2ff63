package dev.wdproxy.spi;

import dev.wdproxy.spi.Advanced.Audience;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.connect.VersionChangedException;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.operation.ExpressionFormat;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * One Thrift call on its way to a metastore. The database and table names in it are canonical: trimmed and in lower
 * case.
 *
 * <p>Most plugins need only {@link #operation}, {@link #caller}, {@link #targets} and {@link #writes}. A <i>side
 * call</i> is an extra call that a plugin makes through {@link Chain#client} while it handles the client's call.
 *
 * <p>The runtime implements it. Like any {@link Message}, it is immutable, and safe to use on any thread until the
 * client's call ends.
 */
public interface Call extends Message<Call> {
    @Override
    List<Target> targets();

    /** Who is making the call. */
    Caller caller();

    /** How the call entered wd. A side call reports the call that caused it. */
    FrontDoor frontDoor();

    /**
     * True if this call is only being checked, by {@link PluginContext#check} or {@link Chain#check}, and will not be
     * sent. Decide exactly as for a real call, but skip side effects, such as taking a rate-limit permit.
     *
     * <p>{@link Chain#proceed} never returns for such a call: it throws even if the guards allow it. Let that exception
     * pass. Side calls that read are really made, and all others fail.
     */
    boolean isCheck();

    /**
     * Whether the client is Hive 4's or an older one, as far as this call or earlier calls on its connection have
     * shown. A side call, and a call that was translated to another method, report the client's original call.
     */
    ClientGeneration clientGeneration();

    /** The settings that the client had made with {@code setMetaConf} before this call. */
    Map<String, String> metaConf();

    /** The metastore that this call goes to. It is empty before the router, and present from {@link Stage#ROUTED} on. */
    Optional<Metastore> metastore();

    /**
     * The catalog that this call is about. If the call names none, this is {@link Target#DEFAULT_CATALOG}, or the
     * server's default catalog after {@link #assuming(Abilities)}.
     */
    String catalog();

    /**
     * True if the call names a catalog. Otherwise the metastore uses its own default, which need not be {@code hive}.
     */
    boolean namesCatalog();

    /**
     * The database name to pass to a side call that has no catalog parameter, such as {@code get_database}, so that the
     * metastore looks in the same catalog as for this call. It is {@code @catalog#database} if this call names a
     * catalog, and the plain name otherwise.
     */
    default String markedDatabase(Target target) {
        return namesCatalog() ? "@" + target.catalog() + "#" + target.database() : target.database();
    }

    /**
     * Builds the request with which a side call fetches one of this call's tables, from the same catalog as this call.
     *
     * @throws NullPointerException if the target is not a table
     */
    default GetTableRequest tableRequest(Target target) {
        return Tables.request(
                namesCatalog() ? target.catalog() : null, target.database(), Objects.requireNonNull(target.table()));
    }

    /**
     * True for a write, an admin call or a request for a write lock. False for reads, read locks and calls that only
     * manage transactions.
     */
    boolean writes();

    /** True if the call writes something that is not among its {@link #targets}. That includes every admin call. */
    boolean writesUnnamed();

    /** True if the call carries a transaction id or a transaction snapshot. */
    boolean inTransaction();

    /** The formats of the partition expressions in this call. wd sends a server only formats that it can read. */
    @Advanced(Audience.TRANSLATOR)
    Set<ExpressionFormat> expressionFormats();

    /**
     * True if the client's original call is a read. A side call reports the call that caused it. If this is false, a
     * guard or wd itself is about to act on the reply, so the reply must not come from a cache or a replica.
     */
    boolean servesRead();

    /** The database pattern of a listing, without its catalog. It is empty if the listing asks for all databases. */
    Optional<String> databasePattern();

    /**
     * A copy of this listing with another database pattern, in the same catalog. A call that has no pattern is returned
     * unchanged.
     */
    @Advanced(Audience.ROUTER)
    Call withDatabasePattern(String pattern) throws TException;

    /** A copy of the arguments, as Hive's generated struct, such as {@code get_table_req_args}. */
    TBase<?, ?> arguments() throws TException;

    /**
     * A call with other arguments, and the same caller and metastore. The class of the arguments decides its operation.
     */
    Call withArguments(TBase<?, ?> arguments) throws TException;

    /**
     * Like {@link #withArguments(TBase)}, for arguments that Hive's classes cannot represent. They are validated like a
     * client's.
     */
    @Advanced(Audience.TRANSLATOR)
    Call withArguments(Operation operation, RawStruct arguments) throws TException;

    /**
     * A copy of this call that is routed to a metastore.
     *
     * @throws IllegalStateException if the call is already routed, since it could then bypass the new metastore's
     *     guards
     */
    @Advanced(Audience.ROUTER)
    Call to(Metastore metastore);

    /**
     * A copy of this call that goes to another endpoint of its metastore, such as a replica. Its side calls go there
     * too.
     *
     * @throws IllegalArgumentException if the endpoint belongs to another metastore
     */
    Call via(Endpoint endpoint);

    /**
     * A copy of this call whose {@link #targets} omit some databases. The router uses it when a call also names
     * databases of another metastore, and that metastore's guards have already allowed them.
     */
    @Advanced(Audience.ROUTER)
    Call excusing(Set<String> foreignDatabases);

    /**
     * A copy of this read that must be answered by the metastore itself: not by a cache, a replica or a filter. Use it
     * when a decision depends on the reply.
     */
    Call authoritative();

    /** True if the call was marked {@link #authoritative}. */
    boolean isAuthoritative();

    /**
     * A copy of this call that requires a server of the given version, as do the calls derived from it. If the server
     * has another version, the call fails with {@link VersionChangedException}. A write or a partition expression is
     * never sent to such a server.
     */
    @Advanced(Audience.TRANSLATOR)
    Call assuming(HiveVersion version);

    /**
     * Like {@link #assuming(HiveVersion)}, but requires the version, features and default catalog that
     * {@link Chain#abilities} returned. {@link #targets} that name no catalog are then reported in that default
     * catalog.
     */
    Call assuming(Abilities server);

    /**
     * A copy of this call that fails as unavailable if its metastore has not answered in time. The time counts from
     * now.
     */
    Call withTimeout(Duration timeout);

    /**
     * True if the call has a {@link #withTimeout timeout}. Any time that an interceptor spends waiting counts against
     * it.
     */
    boolean hasTimeout();

    /**
     * Builds a reply, for an interceptor that answers the call itself instead of proceeding.
     *
     * @param value what the method of {@code Iface} would return, or null for a void method
     */
    Reply reply(@Nullable Object value) throws TException;

    /** Builds a reply from a raw result struct, which may contain parts of replies to other operations. */
    @Advanced({Audience.ROUTER, Audience.TRANSLATOR})
    Reply replyWith(RawStruct result) throws TException;

    /**
     * Builds a reply from a snapshot of an earlier one, as a cache does. Nothing is copied.
     *
     * @throws IllegalArgumentException if the snapshot is not of a reply to the same operation
     */
    Reply replyWith(Snapshot reply) throws TException;

    /** Builds the reply of a listing that finds nothing, in whichever struct this method wraps its list. */
    Reply emptyListing() throws TException;

    /**
     * Answers as a metastore does when an object does not exist. Depending on the method, this throws the exception
     * that the method declares for that case, or returns an empty list.
     */
    Reply notFound(Target missing) throws TException;

    /**
     * Reserves heap that a plugin is about to use for this call. It counts against wd's memory budget until the
     * reservation is closed or the client's call ends. A small amount is granted at once. A large one may wait for
     * other calls to end, so do not hold a lock that they could need.
     *
     * @throws ProxyException if the call would exceed the limit for one call, or the wait timed out
     */
    Reservation reserve(long bytes) throws ProxyException;

    /** The requests to metastores that the client's call has caused so far, including side calls. For observers. */
    List<Leg> legs();
}
