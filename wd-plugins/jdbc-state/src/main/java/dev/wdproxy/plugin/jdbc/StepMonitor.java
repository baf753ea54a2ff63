package dev.wdproxy.plugin.jdbc;

import dev.wdproxy.spi.metrics.Counter;
import dev.wdproxy.spi.metrics.Timer;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Times each step on the database, counts every failure, and logs where a run of failures starts and ends. */
final class StepMonitor {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcState.class);

    enum Step {
        READ,
        CHANGE;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final Set<Step> failing = EnumSet.noneOf(Step.class);
    private @Nullable Counter counter;
    private @Nullable Timer timer;

    synchronized void exportTo(Counter exported, Timer durations) {
        timer = durations;
        counter = exported;
        for (Step step : Step.values()) {
            exported.add(0, step.label());
        }
    }

    synchronized void ended(Step step, long startNanos) {
        if (timer != null) {
            timer.recordSince(startNanos, step.label());
        }
    }

    synchronized void failed(Step step, IOException failure) {
        if (counter != null) {
            counter.increment(step.label());
        }
        if (failing.add(step)) {
            LOG.error(
                    "Cannot {} the state store, and using what was last read: {}", step.label(), failure.getMessage());
        }
    }

    synchronized void succeeded(Step step) {
        if (failing.remove(step)) {
            LOG.info("Can {} the state store again", step.label());
        }
    }
}
