package dev.wdproxy.runtime.status;

import dev.wdproxy.spi.metrics.RuntimeStatus;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The figures that the server reports and plugins show. Safe on any thread. */
public record ProcessStatus(
        Metrics metrics,
        PollResults polls,
        AtomicInteger clientConnections,
        AtomicReference<RuntimeStatus.@Nullable Reload> lastReload) {

    public ProcessStatus() {
        this(new Metrics(), new PollResults(), new AtomicInteger(), new AtomicReference<>());
    }
}
