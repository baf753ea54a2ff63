package dev.wdproxy.runtime.config;

import dev.wdproxy.runtime.wire.Dialect;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The Hive settings in {@code configuration-properties} that the runtime follows, under either of their prefixes. */
public record HiveProperties(
        Dialect dialect, Duration socketTimeout, int connectRounds, Duration connectRetryDelay, boolean keepAlive) {

    /** Settings that ask for protection, each with the one value that does not. */
    private static final Map<String, String> UNPROTECTED = Map.of(
            "sasl.enabled", "false",
            "use.ssl", "false",
            "authentication", "nosasl",
            "client.auth.mode", "nosasl",
            "server.thrift.transport.mode", "binary",
            "client.thrift.transport.mode", "binary");

    private static final String KEY = "configuration-properties";

    /** A setting's name without {@code hive.metastore.} or {@code metastore.}; empty if it has neither. */
    public static Optional<String> bareName(String key) {
        String name = key.startsWith("hive.") ? key.substring("hive.".length()) : key;
        return name.startsWith("metastore.") ? Optional.of(name.substring("metastore.".length())) : Optional.empty();
    }

    /** Reads one level's settings over those that it inherits, and reports mistakes at that level. */
    public static HiveProperties read(Map<String, String> inherited, Map<String, String> own, Section level) {
        Reader reader = new Reader(inherited, own, level);
        UNPROTECTED.forEach((name, harmless) -> reader.get(name, "", text -> {
            boolean isOff = harmless.equals("false") ? !Scalars.parseBoolean(text) : text.equalsIgnoreCase(harmless);
            if (!isOff) {
                String hint = name.equals("sasl.enabled") ? "; it needs the plugin 'kerberos'" : "";
                throw new IllegalArgumentException("no installed plugin provides this, so it would be ignored" + hint);
            }
            return text;
        }));
        return new HiveProperties(
                new Dialect(
                        reader.get("thrift.framed.transport.enabled", false, Scalars::parseBoolean),
                        reader.get("thrift.compact.protocol.enabled", false, Scalars::parseBoolean)),
                reader.get("client.socket.timeout", Duration.ofMinutes(10), text -> Scalars.parseDuration(text, "s")),
                reader.get("connect.retries", 1, text -> Math.max(1, (int) Scalars.parse(text, Integer.class))),
                reader.get(
                        "client.connect.retry.delay", Duration.ofSeconds(1), text -> Scalars.parseDuration(text, "s")),
                reader.get("server.tcp.keepalive", true, Scalars::parseBoolean));
    }

    private static final class Reader {
        private final Map<String, Map.Entry<String, String>> byBareName = new HashMap<>();
        private final Map<String, String> own;
        private final Section level;

        Reader(Map<String, String> inherited, Map<String, String> own, Section level) {
            this.own = own;
            this.level = level;
            inherited.entrySet().forEach(this::add);
            for (Map.Entry<String, String> setting : own.entrySet()) {
                Map.Entry<String, String> other = add(setting).orElse(setting);
                if (own.containsKey(other.getKey())
                        && !other.getKey().equals(setting.getKey())
                        && !setting.getValue().equals(own.get(other.getKey()))) {
                    level.reject(KEY + "." + setting.getKey(), "contradicts " + other.getKey());
                }
            }
        }

        private Optional<Map.Entry<String, String>> add(Map.Entry<String, String> setting) {
            return bareName(setting.getKey().toLowerCase(Locale.ROOT)).map(name -> byBareName.put(name, setting));
        }

        <T> T get(String name, T fallback, Function<String, T> parser) {
            Map.Entry<String, String> setting = byBareName.get(name);
            if (setting == null || setting.getValue().isBlank()) {
                return fallback;
            }
            try {
                return parser.apply(setting.getValue().strip());
            } catch (IllegalArgumentException e) {
                if (own.containsKey(setting.getKey())) {
                    level.reject(KEY + "." + setting.getKey(), String.valueOf(e.getMessage()));
                }
                return fallback;
            }
        }
    }
}
