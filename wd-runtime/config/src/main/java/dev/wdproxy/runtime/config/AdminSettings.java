package dev.wdproxy.runtime.config;

import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.Restricts;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.http.WebPort;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The keys in the server file that concern running wd, rather than serving calls. */
public record AdminSettings(
        Http server,
        HttpLimits http,
        LegacyHttp endpoint,
        Management management,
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
        if (settings.server
                .port()
                .or(settings.endpoint::port)
                .filter(given -> given.port().isEmpty())
                .isPresent()) {
            root.restricts(settings.server.port().isPresent() ? "server.port" : "endpoint.port");
        }
        settings.logging
                .file()
                .filter(file -> !Files.isReadable(file))
                .ifPresent(file -> root.reject("logging.config", file + " cannot be read"));
        return settings;
    }

    /** Where HTTP is served: the main address, and then the management one, each unless it is off. */
    public List<InetSocketAddress> httpAddresses() {
        return List.copyOf(httpPorts().values());
    }

    public Map<WebPort, InetSocketAddress> httpPorts() {
        Optional<Port> main = server.port()
                .or(endpoint::port)
                .map(HttpPortNumber::port)
                .orElse(Optional.of(new Port(DEFAULT_HTTP_PORT)));
        Optional<Port> second = management
                .server()
                .port()
                .flatMap(HttpPortNumber::port)
                .filter(port -> port.number() == 0 || !Optional.of(port).equals(main));
        Map<WebPort, InetSocketAddress> ports = new EnumMap<>(WebPort.class);
        main.ifPresent(port -> ports.put(WebPort.MAIN, port.on(server.address())));
        second.ifPresent(port -> ports.put(
                WebPort.MANAGEMENT, port.on(management.server().address().or(server::address))));
        return ports;
    }

    /** A request's path, as it would be without the keys that move paths. */
    public String plainPath(String path) {
        String context = server.servlet().contextPath().replaceFirst("/+$", "");
        if (path.equals(context)) {
            return "/";
        }
        String within = path.startsWith(context + "/") ? path.substring(context.length()) : path;
        String base = management.endpoints().web().basePath().replaceFirst("/+$", "");
        boolean moved = within.startsWith(base + "/")
                && within.substring(base.length()).matches("/(health(/.*)?|info|prometheus)");
        return moved ? "/actuator" + within.substring(base.length()) : within;
    }

    /** The prefixes on the main port that no plugin's handler may overlap. */
    public List<String> reservedPaths() {
        String base = management.endpoints().web().basePath().replaceFirst("/+$", "");
        return base.equals("/actuator")
                ? List.of(base, "/api/admin/federations")
                : List.of(
                        "/actuator", "/api/admin/federations", base + "/health", base + "/info", base + "/prometheus");
    }

    public Duration pollingDelay() {
        return Duration.ofNanos(statusPollingDelayTimeUnit.toNanos(statusPollingDelay));
    }

    /** The HTTP port. */
    public record Http(
            Optional<HttpPortNumber> port,
            @Restricts(unless = {"0.0.0.0", "::"}) Optional<String> address,
            Servlet servlet) {}

    /** As a {@link Port}, but -1 means none. */
    public record HttpPortNumber(Optional<Port> port) {
        public static HttpPortNumber parse(String text) {
            return new HttpPortNumber(text.equals("-1") ? Optional.empty() : Optional.of(Port.parse(text)));
        }
    }

    /** A prefix for every path. */
    public record Servlet(@Default("") String contextPath) {}

    /** The two keys of Spring's actuator that move what probes and scrapers ask for. */
    public record Management(Address server, Endpoints endpoints) {
        public record Address(
                Optional<HttpPortNumber> port,
                @Restricts(unless = {"0.0.0.0", "::"}) Optional<String> address) {}

        public record Endpoints(Web web) {}

        public record Web(@Default("/actuator") String basePath) {}
    }

    /** Waggle Dance's other name for the HTTP port. */
    public record LegacyHttp(Optional<HttpPortNumber> port) {}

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
        ALL
    }
}
