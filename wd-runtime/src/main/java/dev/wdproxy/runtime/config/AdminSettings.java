package dev.wdproxy.runtime.config;

import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.Secret;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.logging.log4j.Level;

/** The keys in the server file that concern running wd, rather than serving calls. */
public record AdminSettings(
        Http server,
        LegacyHttp endpoint,
        Optional<Secret> adminToken,
        YamlStorage yamlStorage,
        @Default("5") int statusPollingDelay,
        @Default("MINUTES") TimeUnit statusPollingDelayTimeUnit,
        Logging logging,
        @Default("false") boolean verbose) {

    private static final int DEFAULT_HTTP_PORT = 18_000;

    /** Reads them, and reports what no single key can show to be wrong. */
    public static AdminSettings read(Section root) {
        AdminSettings settings = root.read(AdminSettings.class);
        if (settings.statusPollingDelay < 1) {
            root.reject("status-polling-delay", "must be at least 1");
        }
        settings.logging
                .file()
                .filter(file -> !Files.isReadable(file))
                .ifPresent(file -> root.reject("logging.config", file + " cannot be read"));
        return settings;
    }

    public int httpPort() {
        return server.port().or(endpoint::port).map(Port::number).orElse(DEFAULT_HTTP_PORT);
    }

    public Duration pollingDelay() {
        return Duration.ofNanos(statusPollingDelayTimeUnit.toNanos(statusPollingDelay));
    }

    /** The HTTP port. */
    public record Http(Optional<Port> port, Optional<String> address) {}

    /** Waggle Dance's other name for the HTTP port. */
    public record LegacyHttp(Optional<Port> port) {}

    /** Whether changes made through the admin API are kept. The name is Waggle Dance's; no file is overwritten. */
    public record YamlStorage(@Default("true") boolean overwriteConfigOnShutdown) {}

    /** Log4j's file, and levels that outrank it. */
    public record Logging(Optional<String> config, Map<String, LogLevel> level) {
        /** A location on the class path can only mean the default that Waggle Dance had in its jar. */
        public Optional<Path> file() {
            return config.map(String::strip)
                    .filter(location -> !location.isEmpty() && !location.startsWith("classpath:"))
                    .map(location -> Path.of(location.replaceFirst("^file:(//)?", "")));
        }
    }

    /** Log4j's levels. */
    public enum LogLevel {
        OFF,
        FATAL,
        ERROR,
        WARN,
        INFO,
        DEBUG,
        TRACE,
        ALL;

        public Level toLog4j() {
            return Level.valueOf(name());
        }
    }
}
