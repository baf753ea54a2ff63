package dev.wdproxy.runtime;

import dev.wdproxy.runtime.config.AdminSettings;
import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.HiveProperties;
import dev.wdproxy.runtime.config.Section;
import dev.wdproxy.runtime.config.ServerSettings;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.generation.Entrance;
import dev.wdproxy.runtime.generation.GenerationFactory;
import dev.wdproxy.runtime.generation.Generations;
import dev.wdproxy.runtime.memory.Budget;
import dev.wdproxy.runtime.reload.ChainBuilder;
import dev.wdproxy.runtime.reload.ChangeStore;
import dev.wdproxy.runtime.reload.Installer;
import dev.wdproxy.runtime.reload.Reloader;
import dev.wdproxy.runtime.service.PluginServices;
import dev.wdproxy.runtime.state.PluginState;
import dev.wdproxy.runtime.state.StateMigration;
import dev.wdproxy.runtime.state.StateSelector;
import dev.wdproxy.runtime.status.ProcessStatus;
import dev.wdproxy.runtime.task.Scheduler;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.config.Size;
import dev.wdproxy.spi.state.StateBackend;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Makes and joins the parts that last as long as the process, for {@link Proxy} and for the server's wiring. Nothing is
 * opened until {@link #start}. It is not part of wd's public interface.
 */
public final class Kernel implements AutoCloseable {
    private final Path home;
    private final ServerSettings settings;
    private final HiveProperties hive;
    private final AdminSettings admin;
    private final StateBackend state;
    private final Scheduler scheduler = new Scheduler();
    private final ProcessStatus status = new ProcessStatus();
    private final Generations generations = new Generations();
    private final SpillSpace spill;
    private final Entrance entrance;
    private final PluginServices services;
    final GenerationFactory factory;
    final ChainBuilder builder;
    final ChangeStore changes;
    private final Installer installer;
    private final Reloader reloader;

    /** Keeps state in {@code state} under the home, unless {@code state-dir} says otherwise. */
    public Kernel(Sources sources, List<Plugin> plugins, Path home) {
        this.home = home;
        Sources files = sources.withoutRepeats();
        // Mistakes read as defaults here; the first chain reports them, together with the plugins' own.
        Section root = new Configuration(files).root();
        settings = root.read(ServerSettings.class);
        hive = settings.hive(root);
        admin = AdminSettings.read(root);
        state = StateSelector.of(plugins, root, settings, home);
        spill = spillSpace(settings.spill(), settings.memory());
        services = new PluginServices(StateSelector.directory(settings, home), settings, scheduler.workers());
        entrance = new Entrance(generations, spill);
        factory = new GenerationFactory(
                scheduler, spill, entrance, new PluginState(state), status, generations, services);
        builder = new ChainBuilder(files, List.copyOf(plugins), factory);
        changes = new ChangeStore(state, admin.yamlStorage().overwriteConfigOnShutdown());
        installer = new Installer(List.copyOf(plugins), generations, services);
        reloader = new Reloader(builder, changes, installer);
    }

    private static SpillSpace spillSpace(ServerSettings.Spill spill, ServerSettings.Memory memory) {
        return new SpillSpace(
                spill.dir().orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir"))),
                (int) spill.threshold().bytes(),
                spill.maxSize().bytes(),
                new Budget(memory.budget().map(Size::bytes).orElseGet(Budget::defaultSize), memory.waitTimeout()));
    }

    /**
     * Opens the state store and starts the first chain and its services. After a failure, the caller closes this.
     *
     * @throws ConfigurationException with every mistake that was found
     */
    public void start() {
        scheduler.start();
        try {
            state.open();
        } catch (IOException e) {
            throw new ConfigurationException("the state store cannot be opened: " + e.getMessage());
        }
        StateMigration.run(StateSelector.directory(settings, home), state);
        reloader.reload();
    }

    /** Applies other replicas' changes where no server watches for them. Holds the lock, so no chain starts after close. */
    synchronized void followTheStore() {
        if (!scheduler.workers().isShutdown() && reloader.isBehindTheStore()) {
            reloader.followTheStore();
        }
    }

    public ServerSettings settings() {
        return settings;
    }

    public HiveProperties hive() {
        return hive;
    }

    public AdminSettings admin() {
        return admin;
    }

    public StateBackend state() {
        return state;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public ProcessStatus status() {
        return status;
    }

    public Generations generations() {
        return generations;
    }

    public Entrance entrance() {
        return entrance;
    }

    public SpillSpace spill() {
        return spill;
    }

    public PluginServices services() {
        return services;
    }

    public Installer installer() {
        return installer;
    }

    public Reloader reloader() {
        return reloader;
    }

    @Override
    public synchronized void close() {
        services.drain();
        services.close();
        generations.close();
        state.close();
        scheduler.close();
    }
}
