package dev.wdproxy.runtime.admin;

import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.generation.Entrance;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.lifecycle.Part;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.status.PollResults;
import dev.wdproxy.runtime.status.ProcessStatus;
import dev.wdproxy.runtime.task.RepeatingTask;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.metrics.RuntimeStatus.Availability;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.HiveVersion;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Polls every metastore with a call that needs its database, since an open port proves nothing. */
public final class StatusPoller implements Part {
    private static final Logger LOG = LoggerFactory.getLogger(StatusPoller.class);

    /** How long a poll is reused. Anyone can ask for the status, and must not overload the metastores that way. */
    private static final long FRESH_NANOS = Duration.ofSeconds(1).toNanos();

    private final Generations generations;
    private final Scheduler scheduler;
    private final Entrance entrance;
    private final PollResults results;
    private final Duration delay;
    private final RepeatingTask repeater;
    private final MissingDatabases missing;
    private final AtomicBoolean requested = new AtomicBoolean();
    private @Nullable Generation lastPolled;
    private long lastPollEnded;

    @Inject
    StatusPoller(
            Generations generations,
            Scheduler scheduler,
            Entrance entrance,
            ProcessStatus status,
            AdminSettings settings) {
        this.generations = generations;
        this.scheduler = scheduler;
        this.entrance = entrance;
        results = status.polls();
        missing = new MissingDatabases(scheduler.workers(), entrance, results);
        delay = settings.pollingDelay();
        repeater = scheduler.repeating("wd", () -> generations.with(this::poll));
    }

    @Override
    public void start() {
        results.onRequest(this::pollSoon);
        repeater.start(Duration.ZERO, delay);
    }

    /** Starts a poll in the background. All requests that arrive during a slow poll share the next one. */
    public void pollSoon() {
        if (requested.compareAndSet(false, true)) {
            try {
                Future<?> unused = scheduler.workers().submit(this::pollAsRequested);
            } catch (RejectedExecutionException noThread) {
                requested.set(false);
            }
        }
    }

    private synchronized Map<String, Availability> pollAsRequested() throws TException {
        requested.set(false);
        return generations.with(this::pollIfStale);
    }

    /** Polls unless that has just been done. */
    synchronized Map<String, Availability> pollIfStale(Generation generation) {
        boolean isFresh = generation == lastPolled && Watchdog.now() - lastPollEnded < FRESH_NANOS;
        return isFresh ? results.availability() : poll(generation);
    }

    private synchronized Map<String, Availability> poll(Generation generation) {
        results.forgetAllBut(
                generation.metastores().stream().map(MetastoreEntry::name).toList());
        generation.metastores().stream()
                .map(metastore -> CompletableFuture.runAsync(() -> poll(generation, metastore), scheduler.workers()))
                .toList()
                .forEach(CompletableFuture::join);
        lastPolled = generation;
        lastPollEnded = Watchdog.now();
        results.markEnded();
        missing.checkSoon(generations);
        return results.availability();
    }

    private void poll(Generation generation, MetastoreEntry metastore) {
        // Enough time to try each of its servers.
        int servers = metastore.uris().map(uris -> uris.addresses().size()).orElse(1);
        Duration timeout =
                metastore.pool().connectTimeout().plus(metastore.latency()).multipliedBy(servers);
        get_database_args question = new get_database_args("default");
        try {
            Optional<String> failure =
                    entrance.call(Caller.INTERNAL, metastore, timeout, question, call -> probe(generation, call));
            record(metastore, failure);
            if (failure.isEmpty() && metastore.pinnedVersion().isEmpty()) {
                HiveVersion version =
                        entrance.call(Caller.INTERNAL, metastore, timeout, question, generation::askVersion);
                results.versions().put(metastore.name(), version);
            }
        } catch (TException e) {
            LOG.debug("Could not learn the version of metastore '{}'", metastore.name(), e);
        }
    }

    /** Returns why the metastore is unavailable, if it is. */
    private static Optional<String> probe(Generation generation, ByteCall call) {
        try {
            generation.sendDirectly(call);
            return Optional.empty();
        } catch (TException e) {
            return isAnAnswer(e) ? Optional.empty() : Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** True if this failure shows that the metastore works. One that authorizes its callers may refuse wd itself. */
    public static boolean isAnAnswer(TException failure) {
        return failure instanceof NoSuchObjectException
                || (failure instanceof MetaException
                        && String.valueOf(failure.getMessage())
                                .matches("(?is).*(AccessControl|Authoriz|Permission denied).*"));
    }

    private void record(MetastoreEntry metastore, Optional<String> failure) {
        Availability now = failure.isEmpty() ? Availability.AVAILABLE : Availability.UNAVAILABLE;
        if (results.availability().put(metastore.name(), now) != now) {
            LOG.info(
                    "Metastore '{}' is {}{}",
                    metastore.name(),
                    now,
                    failure.map(reason -> ": " + Names.quoted(reason)).orElse(""));
        }
    }

    @Override
    public void close() {
        repeater.close();
    }
}
