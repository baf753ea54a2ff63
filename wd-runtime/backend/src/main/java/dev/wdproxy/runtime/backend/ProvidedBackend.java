package dev.wdproxy.runtime.backend;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Suppliers;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.message.AssumedServer;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.connect.Feature;
import dev.wdproxy.spi.connect.Provider;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Trait;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An endpoint that a plugin's {@link Provider} serves. Each call runs on a worker thread, so that its deadline holds
 * even if the plugin blocks. The call keeps its permit until the worker ends, even after a timeout.
 */
public final class ProvidedBackend implements Backend {
    private static final Logger LOG = LoggerFactory.getLogger(ProvidedBackend.class);

    private final MetastoreEntry metastore;
    private final String name;
    private final Provider provider;
    private final ExecutorService workers;
    private final Pools pools;
    private final Supplier<PoolHandle> handle;
    private volatile @Nullable Abilities abilities;

    public ProvidedBackend(
            MetastoreEntry metastore, String name, Provider provider, Pools pools, ExecutorService workers) {
        this.metastore = metastore;
        this.name = name;
        this.provider = provider;
        this.workers = workers;
        this.pools = pools;
        handle = Suppliers.memoize(() -> pools.join(metastore, name, List.of(provider.address()), null));
    }

    @Override
    public Reply send(ByteCall call) throws TException {
        AssumedServer assumed = call.destination().assumed();
        if (assumed != null) {
            assumed.require(metastore, abilities(call));
            // This call exists only to check the assumed abilities, and a provider may be billed for each call.
            if (call.operation().action() == Action.SERVICE_STATUS) {
                return call.reply(null);
            }
        }
        if (!provider.serves(call.operation())) {
            throw new CallRefusedException("metastore '" + metastore.name() + "' is " + provider.address()
                    + ", which does not serve " + call.operation());
        }
        return call.reply(answer(call, call.arguments()));
    }

    private @Nullable Object answer(ByteCall call, TBase<?, ?> arguments) throws TException {
        ConnectionPool.Lease lease = handle.get().lease(call, Watchdog.now(), true);
        boolean writes = !call.operation().is(Trait.RESENDABLE);
        if (writes) {
            call.exchange().noteWrite();
        }
        Duration socketTimeout = metastore.hive().socketTimeout();
        // As in Hive, a timeout of 0 means no timeout.
        long timeout = Math.min(
                call.destination().deadline() - Watchdog.now(),
                socketTimeout.isZero()
                        ? Watchdog.NEVER / 2
                        : socketTimeout.plus(metastore.latency()).toNanos());
        Future<?> answer = start(lease, call, arguments, Duration.ofNanos(timeout));
        try {
            return answer.get(timeout, NANOSECONDS);
        } catch (TimeoutException e) {
            throw new MetastoreUnavailableException(
                    metastore, provider.address() + ": it did not answer in time", e, writes);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new MetastoreUnavailableException(metastore, "the call was interrupted", e, writes);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TException failure) {
                throw failure;
            }
            if (e.getCause() instanceof OutOfMemoryError exhausted) {
                throw exhausted;
            }
            LOG.error("The provider of metastore '{}' broke down in {}", metastore.name(), call.operation(), e);
            throw new MetastoreUnavailableException(metastore, "its plugin failed; wd's log has the cause", e, writes);
        }
    }

    private Future<?> start(ConnectionPool.Lease lease, ByteCall call, TBase<?, ?> arguments, Duration timeout) {
        try {
            return workers.submit(() -> {
                ContextLoader scope = new ContextLoader(provider.getClass().getClassLoader());
                try (scope) {
                    return provider.answer(call, arguments, timeout);
                } finally {
                    lease.release();
                }
            });
        } catch (RejectedExecutionException noThread) {
            lease.release();
            throw noThread;
        }
    }

    public String address() {
        return provider.address();
    }

    @Override
    public Abilities abilities(ByteCall call) {
        Abilities known = abilities;
        if (known == null || known.version() != provider.version()) {
            known = computeAbilities();
            abilities = known;
        }
        return known;
    }

    /**
     * The provider's abilities. A provider itself handles or refuses alter conditions and the merging of statistics.
     */
    private Abilities computeAbilities() {
        Abilities release = Abilities.of(provider.version());
        Set<Feature> features = new HashSet<>(release.features());
        features.removeAll(Set.of(Feature.FOLDERS, Feature.OLDER_EXPRESSIONS, Feature.HIVE_4_EXPRESSIONS));
        features.addAll(Set.of(Feature.ALTER_CONDITIONS, Feature.STATISTICS_MERGING));
        Set<Operation> missing = new HashSet<>(release.missing());
        missing.removeIf(provider::serves);
        return new Abilities(release.version(), features, missing);
    }

    @Override
    public Abilities askAbilities(ByteCall call) {
        return abilities(call);
    }

    @Override
    public RuntimeStatus.Pool status() {
        return handle.get().pool.status(this);
    }

    @Override
    public void applyLimits() {
        pools.applyLimits(handle.get());
    }

    @Override
    public void close() {
        pools.leave(handle.get());
    }

    @Override
    public Metastore metastore() {
        return metastore;
    }

    @Override
    public String name() {
        return name;
    }
}
