package dev.wdproxy.runtime.admin;

import dev.wdproxy.runtime.config.ExpectedDatabase;
import dev.wdproxy.runtime.generation.Entrance;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.status.PollResults;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Target;
import dev.wdproxy.spi.metrics.RuntimeStatus.Availability;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_databases_args;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the rules that restrict a database which does not exist, once for each configuration. */
final class MissingDatabases {
    private static final Logger LOG = LoggerFactory.getLogger(MissingDatabases.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final ExecutorService workers;
    private final Entrance entrance;
    private final PollResults polls;
    private final List<ExpectedDatabase> unchecked = new ArrayList<>();
    private final AtomicBoolean requested = new AtomicBoolean();
    private @Nullable Generation last;

    MissingDatabases(ExecutorService workers, Entrance entrance, PollResults polls) {
        this.workers = workers;
        this.entrance = entrance;
        this.polls = polls;
    }

    /** Runs after each poll. The rules of a metastore that is down are checked after a later poll. */
    void checkSoon(Generations generations) {
        if (requested.compareAndSet(false, true)) {
            Future<?> unused = workers.submit(() -> checkAsRequested(generations));
        }
    }

    private synchronized boolean checkAsRequested(Generations generations) throws TException {
        requested.set(false);
        return generations.with(this::check);
    }

    /** Returns true if any rule could be checked. */
    private boolean check(Generation generation) {
        if (generation != last) {
            last = generation;
            unchecked.clear();
            unchecked.addAll(generation.serverSection().configuration().expectedDatabases());
        }
        Map<Metastore, Set<String>> databases = new HashMap<>();
        unchecked.stream()
                .flatMap(rule -> rule.metastores().stream())
                .distinct()
                .filter(metastore -> polls.availability().get(metastore.name()) == Availability.AVAILABLE)
                .forEach(metastore -> list(generation, metastore, databases));
        unchecked.stream()
                .filter(rule -> rule.isMissingFrom(databases))
                .forEach(rule -> LOG.warn("{}: {}", rule.location(), rule.complaint()));
        return unchecked.removeIf(rule -> databases.keySet().containsAll(rule.metastores()));
    }

    private void list(Generation generation, Metastore metastore, Map<Metastore, Set<String>> into) {
        try {
            List<Target> listed = entrance.call(
                    Caller.INTERNAL,
                    metastore,
                    TIMEOUT.plus(metastore.latency()),
                    new get_all_databases_args(),
                    call -> generation.pipeline().read(call).targets());
            into.put(metastore, listed.stream().map(Target::database).collect(Collectors.toSet()));
        } catch (TException e) {
            LOG.debug("Could not list the databases of metastore '{}'", metastore.name(), e);
        }
    }
}
