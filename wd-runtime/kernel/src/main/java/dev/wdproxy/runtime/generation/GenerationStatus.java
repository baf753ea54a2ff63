package dev.wdproxy.runtime.generation;

import dev.wdproxy.runtime.backend.Backend;
import dev.wdproxy.runtime.chain.Pipeline;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.config.Section;
import dev.wdproxy.runtime.status.ProcessStatus;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.operation.HiveVersion;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;

/** The status that plugins see: that of their own generation, and of the process. */
record GenerationStatus(Registry registry, SpillSpace spill, ProcessStatus process, ExecutorService workers)
        implements RuntimeStatus {
    @Override
    public int clientConnections() {
        return process.clientConnections().get();
    }

    @Override
    public long spilledBytes() {
        return spill.used();
    }

    @Override
    public Memory memory() {
        return spill.budget().status();
    }

    @Override
    public Availability availability(Metastore metastore) {
        return process.polls().availability().getOrDefault(metastore.name(), Availability.UNKNOWN);
    }

    @Override
    public Optional<HiveVersion> hiveVersion(Metastore metastore) {
        return ((MetastoreEntry) metastore)
                .pinnedVersion()
                .or(() -> Optional.ofNullable(process.polls().versions().get(metastore.name())));
    }

    @Override
    public Optional<Instant> lastPoll() {
        return process.polls().lastEnded();
    }

    @Override
    public void pollSoon() {
        process.polls().request();
    }

    @Override
    public List<Step> chain() {
        Pipeline pipeline = registry.pipeline;
        return pipeline == null ? List.of() : pipeline.steps();
    }

    @Override
    public Optional<String> setting(String key) {
        return plainValue(registry.configuration.root(), key);
    }

    @Override
    public Optional<String> setting(Metastore metastore, String key) {
        return plainValue(((MetastoreEntry) metastore).section(), key);
    }

    private static Optional<String> plainValue(Section section, String key) {
        Object read = section.values().get(key);
        Optional<?> value = read instanceof Optional<?> optional ? optional : Optional.ofNullable(read);
        return value.filter(plain -> plain instanceof String
                        || plain instanceof Number
                        || plain instanceof Boolean
                        || plain instanceof Enum)
                .map(Object::toString);
    }

    @Override
    public List<Pool> pools() {
        // A backend joins its pool when it is first used, which must wait until all its layers are known.
        return registry.pipeline == null
                ? List.of()
                : registry.backends.stream().map(Backend::status).toList();
    }

    @Override
    public List<Count> counters() {
        return process.metrics().counters();
    }

    @Override
    public List<Timing> timers() {
        return process.metrics().timers();
    }

    @Override
    public List<Reading> gauges() {
        return registry.gauges.read(workers);
    }

    @Override
    public Optional<Reload> lastReload() {
        return Optional.ofNullable(process.lastReload().get());
    }
}
