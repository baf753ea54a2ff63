package dev.wdproxy.plugin.metrics;

import dev.wdproxy.spi.config.Default;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The keys under {@code graphite}.
 *
 * @param pollTime with {@code pollTimeUnit}, how Waggle Dance's README spells the interval
 */
public record GraphiteKeys(
        @Default("") String host,
        @Default("2003") int port,
        @Default("") String prefix,
        Optional<Long> pollInterval,
        Optional<TimeUnit> pollIntervalTimeUnit,
        Optional<Long> pollTime,
        Optional<TimeUnit> pollTimeUnit,
        @Default("10s") Duration timeout) {
    private static final Duration DEFAULT_PAUSE = Duration.ofSeconds(5);

    public GraphiteKeys {
        host = host.strip();
        prefix = prefix.strip();
        require(port >= 1 && port <= 65_535, "port must be from 1 to 65535");
        require(prefix.chars().allMatch(c -> c > ' ' && c <= '~'), "prefix must be ASCII with no blanks");
        require(pollInterval.orElse(1L) > 0, "poll-interval must be above 0");
        require(pollTime.orElse(1L) > 0, "poll-time must be above 0");
        require(!timeout.isZero(), "timeout must be above 0");
    }

    /** Each spelling goes with its own unit, so a file that has both means what it did to Waggle Dance. */
    Duration pause() {
        return pollInterval
                .map(amount -> duration(amount, pollIntervalTimeUnit))
                .or(() -> pollTime.map(amount -> duration(amount, pollTimeUnit)))
                .orElse(DEFAULT_PAUSE);
    }

    private static Duration duration(long amount, Optional<TimeUnit> unit) {
        return Duration.ofNanos(unit.orElse(TimeUnit.MILLISECONDS).toNanos(amount));
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
