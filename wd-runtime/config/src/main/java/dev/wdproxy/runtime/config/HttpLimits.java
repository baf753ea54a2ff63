package dev.wdproxy.runtime.config;

import static com.google.common.base.Preconditions.checkArgument;

import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.Size;
import java.time.Duration;
import java.util.Optional;

/**
 * The limits under the key {@code http}, which apply to each HTTP port separately.
 *
 * @param maxConnections those that are idle, still sending headers, or waiting for a thread
 * @param maxRequests those that one plugin serves at once, for each kind of access
 */
public record HttpLimits(
        Optional<Integer> maxConnections,
        @Default("64") int maxRequests,
        @Default("64KB") Size maxHeaderSize,
        @Default("1MB") Size maxBodySize,
        @Default("30s") Duration timeout) {
    private static final int DEFAULT_CONNECTIONS = 1000;

    /** A connection can hold about 200 KB of headers and TLS buffers, so one port fills at most a fifth of the heap. */
    private static final long HEAP_PER_CONNECTION = 1 << 20;

    public HttpLimits {
        checkArgument(maxConnections.orElse(1) > 0, "max-connections must be at least 1");
        checkArgument(maxRequests > 0, "max-requests must be at least 1");
        checkArgument(
                maxHeaderSize.bytes() >= 1024 && maxHeaderSize.bytes() <= 1 << 20,
                "max-header-size must be from 1KB to 1MB");
        checkArgument(timeout.toMillis() > 0, "timeout must be above 0");
    }

    /** {@code max-connections}, or its default for this heap. */
    public int connectionCap() {
        return maxConnections.orElseGet(
                () -> (int) Math.min(DEFAULT_CONNECTIONS, Runtime.getRuntime().maxMemory() / HEAP_PER_CONNECTION));
    }
}
