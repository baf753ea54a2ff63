package dev.wdproxy.runtime.config;

import java.time.Duration;
import java.util.Optional;

/** The Hive settings in {@code configuration-properties} that the runtime follows, under either of their prefixes. */
public record HiveProperties(
        boolean framed,
        boolean compact,
        Duration socketTimeout,
        int connectRounds,
        Duration connectRetryDelay,
        boolean keepAlive) {

    static final HiveProperties DEFAULTS =
            new HiveProperties(false, false, Duration.ofMinutes(10), 1, Duration.ofSeconds(1), true);

    /** A setting's name without {@code hive.metastore.} or {@code metastore.}; empty if it has neither. */
    public static Optional<String> bareName(String key) {
        String name = key.startsWith("hive.") ? key.substring("hive.".length()) : key;
        return name.startsWith("metastore.") ? Optional.of(name.substring("metastore.".length())) : Optional.empty();
    }

    /** These, with one level's settings over them. Mistakes are reported at that level. */
    HiveProperties under(HiveSettingsSection level) {
        return new HiveProperties(
                level.get("thrift.framed.transport.enabled", Boolean.class).orElse(framed),
                level.get("thrift.compact.protocol.enabled", Boolean.class).orElse(compact),
                level.parse("client.socket.timeout", text -> Scalars.parseDuration(text, "s"))
                        .orElse(socketTimeout),
                Math.max(1, level.get("connect.retries", Integer.class).orElse(connectRounds)),
                level.parse("client.connect.retry.delay", text -> Scalars.parseDuration(text, "s"))
                        .orElse(connectRetryDelay),
                level.get("server.tcp.keepalive", Boolean.class).orElse(keepAlive));
    }
}
