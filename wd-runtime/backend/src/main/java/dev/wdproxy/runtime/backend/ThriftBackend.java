package dev.wdproxy.runtime.backend;

import com.google.common.base.Suppliers;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.message.AssumedServer;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.wire.Bytes;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Trait;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends calls to one Thrift endpoint. A read is retried if its connection breaks; other calls are sent at most once.
 */
public final class ThriftBackend implements Backend {
    private static final Logger LOG = LoggerFactory.getLogger(ThriftBackend.class);

    /**
     * A read skips validating a connection that has been idle for less than this. If it was closed, the read is
     * retried.
     */
    private static final long VALIDATE_AFTER_IDLE_NANOS = Duration.ofSeconds(30).toNanos();

    private final MetastoreEntry metastore;
    private final String name;
    private final Pools pools;
    private final Executor background;
    private final long socketTimeout;

    /** Created on first use, because the plugins that add layers may be configured after this backend. */
    private final Supplier<Parts> parts;

    private record Parts(PoolHandle handle, Connector connector, StallCheck stallCheck) {}

    public ThriftBackend(
            MetastoreEntry metastore,
            String name,
            MetastoreUris uris,
            Supplier<Layers> layers,
            Pools pools,
            Watchdog watchdog,
            SpillSpace spill,
            Executor background) {
        this.metastore = metastore;
        this.name = name;
        this.pools = pools;
        this.background = background;
        parts = Suppliers.memoize(() -> {
            ConnectionSettings settings = new ConnectionSettings(metastore, uris.addresses(), layers.get());
            PoolHandle handle = pools.join(metastore, name, uris.addresses(), settings);
            Connector connector = new Connector(handle, name, watchdog, spill, background);
            Duration stallTimeout = metastore.pool().connectTimeout().plus(metastore.latency());
            return new Parts(handle, connector, new StallCheck(connector, handle, stallTimeout.toNanos()));
        });
        Duration timeout = metastore.hive().socketTimeout();
        // As in Hive, a timeout of 0 means no timeout.
        socketTimeout = timeout.isZero()
                ? Watchdog.NEVER / 2
                : timeout.plus(metastore.latency()).toNanos();
    }

    @Override
    public Reply send(ByteCall call) throws TException {
        long start = Watchdog.now();
        ConnectionPool.Lease lease = lease(call, start);
        try {
            return send(call, lease, start);
        } finally {
            lease.release();
        }
    }

    private Reply send(ByteCall call, ConnectionPool.Lease lease, long start) throws TException {
        Operation operation = call.operation();
        boolean resendable = operation.is(Trait.RESENDABLE);
        for (int attempt = 0; ; attempt++) {
            BackendConnection connection = lease.connection;
            if (connection == null
                    || !resendable
                    || start - connection.lastUsedAt >= VALIDATE_AFTER_IDLE_NANOS
                    || connector().isBreakerOpen()) {
                connection = validateOrOpen(lease, call, true);
            }
            connection.resendable = resendable;
            // A read may have been pipelined with the handshake.
            boolean sent = connection.isWaiting();
            // That read may have reached an unknown server, which can be probed only after the read's reply.
            boolean serverUnverified = sent && call.destination().assumed() != null && connection.server == null;
            try {
                if (!serverUnverified) {
                    requireAssumed(connection, call);
                }
                long now = Watchdog.now();
                long deadline = Math.min(call.destination().deadline(), now + socketTimeout);
                if (!sent) {
                    if (deadline <= now) {
                        throw new MetastoreUnavailableException(metastore, "it did not answer in time", null);
                    }
                    if (!resendable) {
                        call.exchange().noteWrite();
                    }
                    sent = true;
                    connection.send(
                            operation.name(),
                            call.bytes(),
                            false,
                            deadline,
                            call.exchange().scratch());
                }
                boolean keepOpenOnTimeout = deadline - now < ConnectionPool.LONGEST_CALL_NANOS;
                Bytes result = connection.receive(
                        operation.name(),
                        deadline,
                        keepOpenOnTimeout,
                        call.exchange().scratch());
                if (serverUnverified) {
                    requireAssumed(connection, call);
                }
                return call.replyFrom(result);
            } catch (BackendConnection.FailedException e) {
                prepareRetry(lease, connection, e, attempt, sent && !resendable);
            } catch (TException e) {
                if (serverUnverified
                        && e instanceof TApplicationException
                        && attempt <= connector().addressCount()) {
                    // Another kind of server may have misread the call. The next connection probes before it sends.
                    connection.servers.forget(connection.address);
                    lease.discard();
                    continue;
                }
                if (e instanceof TApplicationException failure
                        && failure.getType() == TApplicationException.UNKNOWN_METHOD) {
                    if (connection.server != null) {
                        connection.server.markMissing(operation);
                    }
                } else if (sent && !resendable && mayLeaveTransactionOpen(operation, e)) {
                    connection.retire();
                }
                throw e;
            }
        }
    }

    private void requireAssumed(BackendConnection connection, ByteCall call) throws TException {
        AssumedServer assumed = call.destination().assumed();
        if (assumed != null) {
            assumed.require(metastore, abilitiesOf(connection, call));
        }
    }

    /**
     * True if a failed write may have left a database transaction open on the server, so that later writes on the
     * connection would report success and never be committed. A {@code MetaException} can come from anywhere, such as
     * between the unguarded begin and commit of {@code ObjectStore.getPartition} before Hive 4. The exception is a
     * table alter, where a {@code MetaException} is how Iceberg learns that it lost a race.
     */
    private static boolean mayLeaveTransactionOpen(Operation operation, TException failure) {
        boolean declared = failure instanceof TBase;
        return !declared
                || !operation.is(Trait.ROLLS_BACK)
                || (failure instanceof MetaException && operation.action() != Action.ALTER_TABLE);
    }

    /** Discards the failed connection so that the caller can retry, or throws if the call must not be retried. */
    private void prepareRetry(
            ConnectionPool.Lease lease,
            BackendConnection connection,
            BackendConnection.FailedException failure,
            int attempt,
            boolean outcomeUnknown)
            throws MetastoreUnavailableException {
        connection.retire();
        markFailed(connection, failure);
        if (outcomeUnknown || failure.timedOut || attempt >= connector().addressCount()) {
            MetastoreUnavailableException unavailable = new MetastoreUnavailableException(
                    metastore, connection.address + ": " + failure.getMessage(), failure, outcomeUnknown);
            LOG.warn("{}", unavailable.getMessage());
            throw unavailable;
        }
        lease.discard();
    }

    @Override
    public HiveVersion version(ByteCall call) throws TException {
        Optional<HiveVersion> pinned = metastore.pinnedVersion();
        return pinned.isPresent() ? pinned.get() : abilities(call).version();
    }

    @Override
    public Abilities abilities(ByteCall call) throws TException {
        Abilities known = connector().servers.last();
        return known != null ? known : askAbilities(call);
    }

    @Override
    public Abilities askAbilities(ByteCall call) throws TException {
        ConnectionPool.Lease lease = lease(call, Watchdog.now());
        try {
            for (int attempt = 0; ; attempt++) {
                BackendConnection connection = validateOrOpen(lease, call, false);
                try {
                    return abilitiesOf(connection, call);
                } catch (BackendConnection.FailedException e) {
                    prepareRetry(lease, connection, e, attempt, false);
                }
            }
        } finally {
            lease.release();
        }
    }

    private Abilities abilitiesOf(BackendConnection connection, ByteCall call) throws TException {
        return connection.servers.of(connection, () -> handshake(connection, call));
    }

    private ConnectionPool.Lease lease(ByteCall call, long now) throws TException {
        Parts joined = parts.get();
        try {
            return joined.handle().lease(call, now, !joined.connector().isBreakerOpen());
        } catch (MetastoreUnavailableException full) {
            throw joined.connector().isBreakerOpen() ? joined.connector().breakerOpenFailure() : full;
        }
    }

    /**
     * Gives the lease a live connection. An idle one is pinged only if its socket's state is unknown or the breaker is
     * open.
     */
    private BackendConnection validateOrOpen(ConnectionPool.Lease lease, ByteCall call, boolean mayPipelineCall)
            throws TException {
        BackendConnection idle = lease.connection;
        if (idle != null && ((!connector().isBreakerOpen() && idle.isKnownOpen()) || ping(idle, call))) {
            return idle;
        }
        lease.discard();
        try {
            BackendConnection opened = connector().connect(call, mayPipelineCall);
            lease.connection = opened;
            return opened;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProxyException("the call was interrupted", e);
        }
    }

    private boolean ping(BackendConnection idle, ByteCall call) {
        try {
            handshake(idle, call).ping();
            return true;
        } catch (BackendConnection.RejectedException e) {
            return false;
        } catch (TException e) {
            markFailed(idle, e);
            return false;
        }
    }

    /**
     * Fails over from a server and closes its idle connections, because a restart breaks them all at once. After a mere
     * timeout, an endpoint's only server keeps its other connections.
     */
    private void markFailed(BackendConnection failed, TException reason) {
        LOG.debug("A connection to {} failed", failed.address, reason);
        failed.servers.failOverFrom(failed.address);
        boolean timedOut = reason instanceof BackendConnection.FailedException broken && broken.timedOut;
        if (!timedOut || connector().addressCount() > 1) {
            failed.servers.forget(failed.address);
            parts.get().handle().pool.closeIdle(other -> other.address.equals(failed.address));
        }
    }

    private Handshake handshake(BackendConnection connection, ByteCall call) {
        return new Handshake(
                connection, connector().connectDeadline(call), call.exchange().scratch());
    }

    private Connector connector() {
        return parts.get().connector();
    }

    @Override
    public Metastore metastore() {
        return metastore;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public RuntimeStatus.Pool status() {
        return parts.get().handle().pool.status(this);
    }

    @Override
    public void applyLimits() {
        pools.applyLimits(parts.get().handle());
    }

    @Override
    public void sweep() {
        ConnectionPool pool = parts.get().handle().pool;
        pool.closeIdleSince(Watchdog.now() - metastore.pool().idleTimeout().toNanos());
        StallCheck stallCheck = parts.get().stallCheck();
        if (stallCheck.tryStart() && !start(stallCheck::run)) {
            stallCheck.finish();
        }
        if (pool.hasAbandoned()) {
            boolean unused = start(pool::releaseFinishedAbandoned);
        }
    }

    /** Runs a task in the background. Returns false if no thread is available. */
    private boolean start(Runnable task) {
        try {
            background.execute(task);
            return true;
        } catch (RejectedExecutionException noThread) {
            return false;
        }
    }

    @Override
    public void close() {
        connector().stop();
        pools.leave(parts.get().handle());
    }
}
