package dev.wdproxy.runtime.status;

import dev.wdproxy.spi.metrics.RuntimeStatus.Availability;
import dev.wdproxy.spi.operation.HiveVersion;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The results of status polls, by metastore name. They are kept across reloads, and reading them never blocks. */
public final class PollResults {
    private final Map<String, Availability> availability = new ConcurrentHashMap<>();
    private final Map<String, HiveVersion> versions = new ConcurrentHashMap<>();
    private volatile @Nullable Instant lastEnded;
    private volatile Runnable requestHandler = () -> {};

    public Map<String, Availability> availability() {
        return availability;
    }

    public Map<String, HiveVersion> versions() {
        return versions;
    }

    public void forgetAllBut(Collection<String> names) {
        availability.keySet().retainAll(names);
        versions.keySet().retainAll(names);
    }

    public void markEnded() {
        lastEnded = Instant.now();
    }

    public Optional<Instant> lastEnded() {
        return Optional.ofNullable(lastEnded);
    }

    /** Until this is set, a request for a poll does nothing. */
    public void onRequest(Runnable handler) {
        requestHandler = handler;
    }

    public void request() {
        requestHandler.run();
    }
}
