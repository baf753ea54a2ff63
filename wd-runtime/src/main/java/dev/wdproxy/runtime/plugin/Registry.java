package dev.wdproxy.runtime.plugin;

import dev.wdproxy.runtime.backend.Backend;
import dev.wdproxy.runtime.backend.TcpDialer;
import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.runtime.chain.Pipeline;
import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Rejection;
import dev.wdproxy.spi.connect.Dialer;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.naming.Owners;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What all the plugins of one chain have registered. */
final class Registry {
    private static final Dialer TCP = new TcpDialer();

    final Configuration configuration;
    final List<MetastoreEntry> metastores;
    final List<Link> links = new ArrayList<>();
    final Map<Metastore, LayeredNaming> namings = new ConcurrentHashMap<>();
    final Map<Metastore, Dialer> dialers = new HashMap<>();
    final List<Backend> backends = new ArrayList<>();
    final Map<String, Served> routes = new HashMap<>();

    final List<Function<Rejection, Hook>> rejectionHooks = new ArrayList<>();
    final List<Hook> startHooks = new ArrayList<>();
    final List<Hook> closeHooks = new ArrayList<>();

    @Nullable
    String router;

    Owners owners;
    boolean hasWritePolicy;
    boolean usesState;

    /** Set once every plugin is configured; from then on nothing more can be registered. */
    volatile @Nullable Pipeline pipeline;

    Registry(Configuration configuration, List<MetastoreEntry> metastores) {
        this.configuration = configuration;
        this.metastores = metastores;
        owners = (catalog, name) ->
                metastores.stream().filter(Metastore::isPrimary).findFirst().map(Metastore.class::cast);
    }

    /** The dialer is looked up late, since the plugin that sets it may be configured after this. */
    Backend addBackend(MetastoreEntry metastore, String name, MetastoreUris uris, Services services) {
        Dialer dialer =
                (address, timeout) -> dialers.getOrDefault(metastore, TCP).dial(address, timeout);
        Backend backend =
                new Backend(metastore, name, uris, dialer, services.watchdog(), services.spill(), services.workers());
        backends.add(backend);
        return backend;
    }

    /** Some of a plugin's code that runs outside any call. */
    record Hook(Link.Owner owner, Task code) implements Task {
        @Override
        public void run() throws Exception {
            Thread thread = Thread.currentThread();
            ClassLoader outer = thread.getContextClassLoader();
            thread.setContextClassLoader(owner.loader());
            try {
                code.run();
            } finally {
                thread.setContextClassLoader(outer);
            }
        }
    }
}
