package dev.wdproxy.runtime.config;

import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.Restricts;
import dev.wdproxy.spi.config.Size;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The runtime's own keys in the server file. */
public record ServerSettings(
        @Default("48869") Port port,
        @Restricts(unless = {"0.0.0.0", "::"}) Optional<String> bindAddress,
        @Restricts Optional<Path> stateDir,
        Set<String> disabledPlugins,
        @Default("false") boolean unguarded,
        @Default("false") boolean allowSecretCalls,

        @Restricts(hint = "write [] for none, or leave it out for the usual ones")
        @Default("try.direct.sql, try.direct.sql.ddl, client.socket.timeout, client.capability.check,"
                + " partition.name.whitelist.pattern, disallow.incompatible.col.type.changes")
        Set<String> metaConfKeys,

        List<String> userNamePatterns,

        @Default("true") boolean checkLocations,
        @Default("60") int thriftServerStopTimeoutValInSeconds,
        Map<String, String> configurationProperties,
        Clients clients,
        Memory memory,
        Spill spill,
        ConnectionPool connectionPool) {

    /** Hive's settings for the listener. Mistakes in them are reported at that section. */
    public HiveProperties hive(Section root) {
        return new HiveSettingsSection(configurationProperties, root).properties();
    }

    /** Limits on clients. */
    public record Clients(
            @Default("10000") int maxConnections,
            @Default("1GB") Size maxRequestSize,
            @Default("5m") Duration transferTimeout,
            @Default("20s") Duration handshakeTimeout) {
        public Clients {
            require(maxConnections > 0, "max-connections must be at least 1");
            require(!handshakeTimeout.isZero(), "handshake-timeout must be above 0");
            require(!transferTimeout.isZero(), "transfer-timeout must be above 0");
        }
    }

    /** How much of the heap calls and plugins may hold, and how long a call waits for its part. */
    public record Memory(
            Optional<Size> budget, @Default("2m") Duration waitTimeout) {
        public Memory {
            require(budget.map(size -> size.bytes() >= 1 << 20).orElse(true), "budget must be at least 1MB");
        }
    }

    /** Where messages go that are too large for memory. */
    public record Spill(
            Optional<Path> dir,
            @Default("512KB") Size threshold,
            @Default("16GB") Size maxSize) {
        public Spill {
            require(threshold.bytes() >= 1024 && threshold.bytes() <= 1 << 30, "threshold must be from 1KB to 1GB");
        }
    }

    /** Limits on the connections to each metastore; the last is for all metastores together. */
    public record ConnectionPool(
            @Default("64") int maxConnections,
            @Default("5s") Duration connectTimeout,
            @Default("20s") Duration waitTimeout,
            @Default("5m") Duration idleTimeout,
            @Default("2000") int maxIdleConnections) {
        public ConnectionPool {
            require(maxIdleConnections >= 0, "max-idle-connections cannot be negative");
            validate(maxConnections, connectTimeout);
        }

        static void validate(int maxConnections, Duration connectTimeout) {
            require(maxConnections > 0, "max-connections must be at least 1");
            require(!connectTimeout.isZero(), "connect-timeout must be above 0");
        }
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
