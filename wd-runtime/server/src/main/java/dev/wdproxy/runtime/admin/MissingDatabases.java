package dev.wdproxy.runtime.admin;

import dev.wdproxy.runtime.config.ExpectedDatabase;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.message.ByteCall;
import dev.wdproxy.runtime.message.Exchange;
import dev.wdproxy.runtime.message.Session;
import dev.wdproxy.runtime.status.PollResults;
import dev.wdproxy.runtime.wire.Scratch;
import dev.wdproxy.runtime.wire.SpillSpace;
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
    private final SpillSpace spill;
    private final PollResults polls;
    private final List<ExpectedDatabase> unchecked = new ArrayList<>();
    private final AtomicBoolean requested = new AtomicBoolean();
    private @Nullable Generation last;

    MissingDatabases(ExecutorService workers, SpillSpace spill, PollResults polls) {
        this.workers = workers;
        this.spill = spill;
        this.polls = polls;
    }

    /** After a poll. The rules of a metastore that is down wait for a later one. */
    void checkSoon(Generations generations) {
        if (requested.compareAndSet(false, true)) {
            Future<?> unused = workers.submit(() -> checkAsRequested(generations));
        }
    }

    private synchronized boolean checkAsRequested(Generations generations) throws TException {
        requested.set(false);
        return generations.with(this::check);
    }

    /** Returns whether any rule was settled. */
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
        try (Scratch scratch = new Scratch(spill)) {
            ByteCall call =
                    ByteCall.of(new get_all_databases_args(), new Exchange(new Session(Caller.INTERNAL), scratch));
            List<Target> listed = generation
                    .pipeline()
                    .read(call.to(metastore)
                            .withTimeout(TIMEOUT.plus(metastore.latency()))
                            .authoritative())
                    .targets();
            into.put(metastore, listed.stream().map(Target::database).collect(Collectors.toSet()));
        } catch (TException e) {
            LOG.debug("Could not list the databases of metastore '{}'", metastore.name(), e);
        }
    }
}
