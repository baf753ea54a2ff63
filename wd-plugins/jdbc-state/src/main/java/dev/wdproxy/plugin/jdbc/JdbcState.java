package dev.wdproxy.plugin.jdbc;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.config.Settings;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateProvider;
import java.time.Duration;
import java.util.Optional;

/** Keeps the state store in PostgreSQL, MySQL or MariaDB, so that replicas share it. */
public final class JdbcState implements Plugin, StateProvider {
    private static final String KEY = "jdbc-state";

    /** The keys under {@code jdbc-state}. The URL is a secret, since it may hold a password. */
    public record Keys(
            Secret url,
            Optional<String> user,
            Optional<Secret> password,
            @Default("wd_state") String tablePrefix,
            @Default("1s") Duration pollInterval,
            @Default("5s") Duration timeout) {
        public Keys {
            JdbcUrl unused = JdbcUrl.parse(url);
            if (!tablePrefix.matches("[a-z][a-z0-9_]{0,39}")) {
                throw new IllegalArgumentException(
                        "table-prefix must be at most 40 of a-z, 0-9 and _, and start with a letter");
            }
            requireBetween("poll-interval", pollInterval, 10);
            requireBetween("timeout", timeout, 100);
        }

        private static void requireBetween(String key, Duration value, int leastMillis) {
            if (value.compareTo(Duration.ofMillis(leastMillis)) < 0 || value.compareTo(Duration.ofMinutes(10)) > 0) {
                throw new IllegalArgumentException(key + " must be between " + leastMillis + "ms and 10m");
            }
        }
    }

    /** In a field, since the store is made before the first chain and outlives them all. */
    private final StepMonitor monitor = new StepMonitor();

    @Override
    public Optional<StateBackend> provide(Settings settings) {
        return settings.get(KEY, Keys.class).map(keys -> new SharedState(keys, monitor));
    }

    @Override
    public void configure(PluginContext context) {
        // With another store, metastores that were deleted through the admin API would be back.
        context.settings().restricts(KEY);
        if (context.config(KEY, Keys.class).isPresent()) {
            monitor.exportTo(
                    context.counter(
                            "state_store_failures",
                            "Reads and changes of the state store's database that failed",
                            "step"),
                    context.timer(
                            "state_store_duration",
                            "How long reads and changes of the state store's database took",
                            "step"));
        }
    }
}
