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

/** Sends calls to one metastore: a read again if its connection fails, and anything else at most once. */
public final class ThriftBackend implements Backend {
    private static final Logger LOG = LoggerFactory.getLogger(ThriftBackend.class);

    /** For this long a read takes an idle connection unchecked. If that has been closed, the read is sent again. */
    private static final long TRUSTED_IDLE_NANOS = Duration.ofSeconds(30).toNanos();

    private final MetastoreEntry metastore;
    private final String name;
    private final Pools pools;
    private final Executor background;
    private final long socketTimeout;

    /** Made at the first use, since the plugins that add layers may be configured after this. */
    private final Supplier<Parts> parts;

    private record Parts(Membership member, Connector connector, StallCheck stalls) {}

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
            Terms terms = new Terms(metastore, uris.addresses(), layers.get());
            Membership member = pools.join(metastore, name, uris.addresses(), terms);
            Connector connector = new Connector(member, name, watchdog, spill, background);
            Duration patience = metastore.pool().connectTimeout().plus(metastore.latency());
            return new Parts(member, connector, new StallCheck(connector, member, patience.toNanos()));
        });
        Duration timeout = metastore.hive().socketTimeout();
        // As in Hive, 0 means none.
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
                    || start - connection.answeredAt >= TRUSTED_IDLE_NANOS
                    || connector().isBroken()) {
                connection = verifyOrOpen(lease, call, true);
            }
            connection.resendable = resendable;
            // A read may have gone with the set-up.
            boolean sent = connection.isWaiting();
            // It may then have reached a new server, which can be asked what it is only once it has answered.
            boolean unchecked = sent && call.route().assumed() != null && connection.server == null;
            try {
                if (!unchecked) {
                    requireAssumed(connection, call);
                }
                long now = Watchdog.now();
                long deadline = Math.min(call.route().deadline(), now + socketTimeout);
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
                boolean lingers = deadline - now < ConnectionPool.LONGEST_CALL_NANOS;
                Bytes result = connection.receive(
                        operation.name(), deadline, lingers, call.exchange().scratch());
                if (unchecked) {
                    requireAssumed(connection, call);
                }
                return call.replyFrom(result);
            } catch (BackendConnection.Broken e) {
                recover(lease, connection, e, attempt, sent && !resendable);
            } catch (TException e) {
                if (unchecked
                        && e instanceof TApplicationException
                        && attempt <= connector().addressCount()) {
                    // Another kind of server may have misread the call. The next connection asks first.
                    connection.servers.forget(connection.address);
                    lease.discard();
                    continue;
                }
                if (e instanceof TApplicationException failure
                        && failure.getType() == TApplicationException.UNKNOWN_METHOD) {
                    if (connection.server != null) {
                        connection.server.lacks(operation);
                    }
                } else if (sent && !resendable && mayLeaveTransactionOpen(operation, e)) {
                    connection.retire();
                }
                throw e;
            }
        }
    }

    private void requireAssumed(BackendConnection connection, ByteCall call) throws TException {
        AssumedServer assumed = call.route().assumed();
        if (assumed != null) {
            assumed.require(metastore, abilitiesOf(connection, call));
        }
    }

    /**
     * Later writes on such a connection would report success, and never be committed. A {@code MetaException} can come
     * from anywhere, such as between the unguarded begin and commit of {@code ObjectStore.getPartition} before Hive 4. Not so
     * in an alter of a table, where it is how Iceberg learns that it lost a race.
     */
    private static boolean mayLeaveTransactionOpen(Operation operation, TException failure) {
        boolean declared = failure instanceof TBase;
        return !declared
                || !operation.is(Trait.ROLLS_BACK)
                || (failure instanceof MetaException && operation.action() != Action.ALTER_TABLE);
    }

    /** Empties the place for another attempt, or throws if there is to be none. */
    private void recover(
            ConnectionPool.Lease lease,
            BackendConnection connection,
            BackendConnection.Broken failure,
            int attempt,
            boolean outcomeUnknown)
            throws MetastoreUnavailableException {
        connection.retire();
        distrust(connection, failure);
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
                BackendConnection connection = verifyOrOpen(lease, call, false);
                try {
                    return abilitiesOf(connection, call);
                } catch (BackendConnection.Broken e) {
                    recover(lease, connection, e, attempt, false);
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
            return joined.member().lease(call, now, !joined.connector().isBroken());
        } catch (MetastoreUnavailableException full) {
            throw joined.connector().isBroken() ? joined.connector().brokenFailure() : full;
        }
    }

    /** Fills the place with a live connection. The server is asked only if its socket cannot tell. */
    private BackendConnection verifyOrOpen(ConnectionPool.Lease lease, ByteCall call, boolean offersCall)
            throws TException {
        BackendConnection idle = lease.connection;
        if (idle != null && ((!connector().isBroken() && idle.isKnownOpen()) || answers(idle, call))) {
            return idle;
        }
        lease.discard();
        try {
            BackendConnection opened = connector().connect(call, offersCall);
            lease.connection = opened;
            return opened;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProxyException("the call was interrupted", e);
        }
    }

    private boolean answers(BackendConnection idle, ByteCall call) {
        try {
            handshake(idle, call).ping();
            return true;
        } catch (BackendConnection.TurnedAway e) {
            return false;
        } catch (TException e) {
            distrust(idle, e);
            return false;
        }
    }

    /** A restart breaks all connections to a server at once. One that is merely slow keeps its others. */
    private void distrust(BackendConnection failed, TException reason) {
        LOG.debug("A connection to {} failed", failed.address, reason);
        failed.servers.avoid(failed.address);
        boolean timedOut = reason instanceof BackendConnection.Broken broken && broken.timedOut;
        if (!timedOut || connector().addressCount() > 1) {
            failed.servers.forget(failed.address);
            parts.get().member().pool.closeIdle(other -> other.address.equals(failed.address));
        }
    }

    private Handshake handshake(BackendConnection connection, ByteCall call) {
        return new Handshake(
                connection, connector().quickDeadline(call), call.exchange().scratch());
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
        return parts.get().member().pool.status(this);
    }

    @Override
    public void prevail() {
        pools.prevail(parts.get().member());
    }

    @Override
    public void sweep() {
        ConnectionPool pool = parts.get().member().pool;
        pool.closeIdleSince(Watchdog.now() - metastore.pool().idleTimeout().toNanos());
        StallCheck stalls = parts.get().stalls();
        if (stalls.claimTurn() && !start(stalls::run)) {
            stalls.endTurn();
        }
        if (pool.hasAbandoned()) {
            boolean unused = start(pool::reviewAbandoned);
        }
    }

    /** Returns false if there is no thread for it. */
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
        pools.leave(parts.get().member());
    }
}
