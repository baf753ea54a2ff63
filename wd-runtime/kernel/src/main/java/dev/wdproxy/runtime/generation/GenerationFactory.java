package dev.wdproxy.runtime.generation;

import dev.wdproxy.runtime.backend.BackendFactory;
import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.FederationChanges;
import dev.wdproxy.runtime.config.HiveSettingsSection;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.service.PluginServices;
import dev.wdproxy.runtime.state.PluginState;
import dev.wdproxy.runtime.status.ProcessStatus;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.spi.Plugin;
import java.util.List;
import java.util.function.Predicate;

/** Configures one generation after another, on the parts that last as long as the process. */
public final class GenerationFactory {
    private final Scheduler scheduler;
    private final SpillSpace spill;
    private final Entrance entrance;
    private final PluginState state;
    private final ProcessStatus status;
    private final Generations generations;
    private final PluginServices services;
    private final BackendFactory backends;
    private final RetainedObjects retained = new RetainedObjects();

    public GenerationFactory(
            Scheduler scheduler,
            SpillSpace spill,
            Entrance entrance,
            PluginState state,
            ProcessStatus status,
            Generations generations,
            PluginServices services) {
        this.generations = generations;
        this.services = services;
        this.scheduler = scheduler;
        this.spill = spill;
        this.entrance = entrance;
        this.state = state;
        this.status = status;
        backends = new BackendFactory(scheduler.watchdog(), spill, scheduler.workers());
    }

    /**
     * Configures the plugins, and opens nothing.
     *
     * @throws ConfigurationException with every mistake that was found
     */
    public Generation configure(Configuration configuration, FederationChanges changes, List<Plugin> plugins) {
        return configure(configuration, changes, plugins, mistakes -> false);
    }

    /** The same, but if the mistakes are tolerated, it returns what the plugins registered, with no pipeline. */
    public Generation configure(
            Configuration configuration,
            FederationChanges changes,
            List<Plugin> plugins,
            Predicate<ConfigurationException> tolerates) {
        ServerSettings settings = configuration.root().read(ServerSettings.class);
        HiveSettingsSection hive = new HiveSettingsSection(settings.configurationProperties(), configuration.root());
        AdminSettings admin = AdminSettings.read(configuration.root());
        Registry registry = new Registry(
                configuration,
                hive,
                MetastoreEntry.readAll(configuration.root(), settings, changes),
                backends,
                generations);
        Generation generation = new Generation(registry, scheduler, state);
        GenerationBuilder assembler = new GenerationBuilder(
                generation,
                registry,
                scheduler,
                owner -> new Context(owner, registry, scheduler, spill, entrance, state, status, services, retained));
        try {
            assembler.assemble(plugins, settings, admin);
            return generation;
        } catch (RuntimeException e) {
            if (e instanceof ConfigurationException mistakes && tolerates.test(mistakes)) {
                return generation;
            }
            generation.close();
            throw e;
        }
    }
}
