package dev.wdproxy.runtime.generation;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.Port;
import dev.wdproxy.runtime.config.UrlPaths;
import dev.wdproxy.spi.http.Access;
import dev.wdproxy.spi.http.Handler;
import dev.wdproxy.spi.http.WebPort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The HTTP handlers and ports that the plugins of one generation have registered. Each port is known by its key. */
public final class HttpHandlers {
    public static final String MAIN_PORT = WebPort.MAIN.key();

    final List<Entry> entries = new ArrayList<>();
    private final Map<String, Port> ports = new LinkedHashMap<>();

    void addPort(String key, int number, Configuration configuration) {
        checkArgument(!key.equals(MAIN_PORT) && !key.equals(WebPort.MANAGEMENT.key()), "%s is wd's own port", key);
        if (number < 0 || number > 65_535) {
            configuration.root().reject(key + ".port", "expected a port from 0 to 65535");
        } else if (ports.put(key, new Port(number)) != null) {
            configuration.root().reject(key + ".port", "is the key of two ports");
        }
    }

    /** Reports every path that two handlers, or a handler and a route or wd itself, would both answer. */
    void checkOverlaps(Map<String, RegisteredRoute> routes, AdminSettings admin, Configuration configuration) {
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            List<String> taken = new ArrayList<>();
            entries.subList(0, i).stream()
                    .filter(entry::clashesWith)
                    .forEach(other -> taken.add(other.prefix + " of plugin '" + other.owner.name() + "'"));
            if (entry.port.equals(MAIN_PORT)) {
                routes.forEach((path, route) -> {
                    if (UrlPaths.isUnder(path, entry.prefix)) {
                        taken.add(path + " of plugin '" + route.owner().name() + "'");
                    }
                });
                admin.reservedPaths().stream()
                        .filter(path -> UrlPaths.overlap(path, entry.prefix))
                        .forEach(path -> taken.add("wd's own " + path));
            }
            if (!taken.isEmpty()) {
                configuration
                        .problems()
                        .add("plugin '" + entry.owner.name() + "' cannot serve " + entry.prefix + ", which overlaps "
                                + String.join(" and ", taken));
            }
        }
    }

    /** The plugins' own ports. */
    public Map<String, Port> ports() {
        return Collections.unmodifiableMap(ports);
    }

    /** The handler with the longest prefix of the path. */
    public Optional<Entry> find(String port, String path) {
        return entries.stream()
                .filter(entry -> entry.port.equals(port) && UrlPaths.isUnder(path, entry.prefix))
                .max(Comparator.comparingInt(entry -> entry.prefix.length()));
    }

    /** One handler, and where it serves. */
    public record Entry(Link.Owner owner, String port, String prefix, Access access, Handler handler) {
        public Entry {
            requireNonNull(access);
            requireNonNull(handler);
            prefix = UrlPaths.prefix(prefix);
        }

        /** One plugin's prefixes may nest. Another's may not, or it could take over paths and their access rule. */
        boolean clashesWith(Entry other) {
            boolean samePlugin = owner.name().equals(other.owner.name());
            return port.equals(other.port)
                    && (samePlugin ? prefix.equals(other.prefix) : UrlPaths.overlap(prefix, other.prefix));
        }
    }
}
