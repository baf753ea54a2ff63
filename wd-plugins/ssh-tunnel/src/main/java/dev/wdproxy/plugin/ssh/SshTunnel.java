package dev.wdproxy.plugin.ssh;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens a metastore's connections through SSH, if its entry has a {@code metastore-tunnel}. */
public final class SshTunnel implements Plugin {
    static final String KEY = "metastore-tunnel";

    private static final Logger LOG = LoggerFactory.getLogger(SshTunnel.class);

    /**
     * The keys under {@code metastore-tunnel}.
     *
     * @param port of each hop that names none
     * @param localhost where Waggle Dance binds its end; unused, since wd opens no port
     * @param timeout in milliseconds; 0 for none
     */
    public record TunnelKeys(
            Route route,
            List<Path> privateKeys,
            Optional<Path> knownHosts,
            @Default("22") int port,
            @Default("localhost") String localhost,
            @Default("60000") int timeout,
            @Default("yes") boolean strictHostKeyChecking) {
        public TunnelKeys {
            require(!privateKeys.isEmpty(), "private-keys is required");
            require(
                    knownHosts.isPresent() || !strictHostKeyChecking,
                    "known-hosts is required unless strict-host-key-checking is no");
            require(port >= 1 && port <= 65_535, "port must be from 1 to 65535");
            require(timeout >= 0, "timeout cannot be negative");
        }

        private static void require(boolean condition, String otherwise) {
            if (!condition) {
                throw new IllegalArgumentException(otherwise);
            }
        }
    }

    @Override
    public void configure(PluginContext context) {
        for (Metastore metastore : context.metastores()) {
            // Without it, the same address may be another metastore, and is reached in the clear.
            context.settings(metastore).restricts(KEY);
            context.settings(metastore).get(KEY, TunnelKeys.class).ifPresent(keys -> add(context, metastore, keys));
        }
    }

    private static void add(PluginContext context, Metastore metastore, TunnelKeys keys) {
        Settings settings = context.settings(metastore);
        // The admin API has these as Waggle Dance's texts.
        settings.show(
                KEY + ".private-keys",
                keys.privateKeys().stream().map(Path::toString).collect(Collectors.joining(",")));
        settings.show(KEY + ".strict-host-key-checking", keys.strictHostKeyChecking() ? "yes" : "no");
        Tunnel.Plan plan = new Tunnel.Plan(
                keys.route().hops(keys.port()), Credentials.read(keys, settings), Duration.ofMillis(keys.timeout()));
        Tunnel tunnel = context.retained(plan, Tunnel.class, () -> new Tunnel(plan));
        context.dialWith(metastore, tunnel);
        context.leadsTo(
                metastore,
                keys.route().hops(keys.port()).stream().map(Hop::address).collect(Collectors.joining(" -> ")));
        context.gauge("ssh_tunnel_open", "Whether a metastore's SSH tunnel is open", "metastore")
                .track(() -> tunnel.isOpen() ? 1 : 0, metastore.name());
        context.onStart(tunnel::openInBackground);
        if (!keys.strictHostKeyChecking()) {
            LOG.warn(
                    "{}: strict-host-key-checking is off, so any server can pose as a hop to metastore '{}'",
                    settings.locate(KEY),
                    metastore.name());
        }
    }
}
