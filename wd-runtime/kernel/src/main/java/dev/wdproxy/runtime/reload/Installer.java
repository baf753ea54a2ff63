package dev.wdproxy.runtime.reload;

import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.generation.Generation;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.service.PluginServices;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Installs a started chain, updates the services, and logs what the operator should know. Not thread-safe. */
public final class Installer {
    private static final Logger LOG = LoggerFactory.getLogger(Installer.class);

    private final List<Plugin> plugins;
    private final Generations generations;
    private final PluginServices services;
    private @Nullable RestartKeys atStart;
    private Set<String> reportedAsIgnored = Set.of();
    private List<RuntimeStatus.Step> checks = List.of();
    private volatile Optional<Secret> adminToken = Optional.empty();

    public Installer(List<Plugin> plugins, Generations generations, PluginServices services) {
        this.plugins = plugins;
        this.generations = generations;
        this.services = services;
    }

    /** The admin token of the installed chain, so that revoking a token needs no restart. */
    public Optional<Secret> adminToken() {
        return adminToken;
    }

    /** Returns a line for each changed key that needs a restart, and for each service that failed to start. */
    List<String> install(ChainBuilder.Built built) {
        Generation next = built.generation();
        if (!next.ignoredKeys().isEmpty() && !next.ignoredKeys().equals(reportedAsIgnored)) {
            reportedAsIgnored = next.ignoredKeys();
            LOG.info("These keys have no meaning in wd, and are ignored: {}", String.join(", ", reportedAsIgnored));
        }
        if (!built.changes().removed().isEmpty()) {
            LOG.warn(
                    "Left out, because they were deleted through the admin API: {}",
                    new TreeSet<>(built.changes().removed()));
        }
        String terms = next.transports().terms();
        if (atStart != null && !terms.equals(generations.terms())) {
            LOG.warn(
                    "The Thrift port now speaks {}, in place of {}; its clients have to connect again",
                    describe(terms),
                    describe(generations.terms()));
        }
        warnOfLostChecks(next);
        RestartKeys keys = RestartKeys.of(next, plugins);
        boolean isFirst = atStart == null;
        atStart = atStart == null ? keys : atStart;
        adminToken = next.serverSection().read(AdminSettings.class).adminToken();
        Runnable retireOld = generations.install(next);
        // A removed service may use its chain's objects until it is closed.
        Future<?> removals = services.update(next.services()).thenRun(retireOld);
        // No value is shown, since it may be a secret.
        List<String> needRestart = Stream.concat(atStart.changedIn(keys), services.changedRestartKeys())
                .map(key -> next.serverSection().locate(key) + ": " + key + ": the change needs a restart")
                .toList();
        needRestart.forEach(line -> LOG.warn("{}", line));
        return Stream.concat(needRestart.stream(), services.settle(next.services(), removals, isFirst).stream())
                .toList();
    }

    private void warnOfLostChecks(Generation next) {
        List<RuntimeStatus.Step> before = checks;
        checks = next.pipeline().steps().stream()
                .filter(step -> step.stage() == Stage.ADMIT || step.stage() == Stage.GUARD)
                .toList();
        for (RuntimeStatus.Step step : before) {
            if (!checks.contains(step)) {
                LOG.warn(
                        "Under the new configuration, plugin '{}' no longer checks calls at the stage {}",
                        step.plugin(),
                        step.stage());
            }
        }
    }

    private static String describe(String terms) {
        return terms.isEmpty() ? "plain Thrift, with no authentication" : terms;
    }
}
