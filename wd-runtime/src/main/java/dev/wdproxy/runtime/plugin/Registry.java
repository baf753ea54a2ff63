package dev.wdproxy.runtime.plugin;

import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.runtime.chain.Pipeline;
import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.connect.Dialer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What all the plugins of one chain have registered. */
final class Registry {
    final Configuration configuration;
    final List<MetastoreEntry> metastores;
    final List<Link> links = new ArrayList<>();
    final Map<Metastore, LayeredNaming> namings = new ConcurrentHashMap<>();
    final Map<Metastore, Dialer> dialers = new HashMap<>();
    final List<Hook> startHooks = new ArrayList<>();
    final List<Hook> closeHooks = new ArrayList<>();

    @Nullable
    String router;

    boolean hasWritePolicy;
    boolean usesState;

    /** Set once every plugin is configured; from then on nothing more can be registered. */
    volatile @Nullable Pipeline pipeline;

    Registry(Configuration configuration, List<MetastoreEntry> metastores) {
        this.configuration = configuration;
        this.metastores = metastores;
    }

    /** Some of a plugin's code that runs outside any call. */
    record Hook(Link.Owner owner, AutoCloseable code) {
        void run() throws Exception {
            Thread thread = Thread.currentThread();
            ClassLoader outer = thread.getContextClassLoader();
            thread.setContextClassLoader(owner.loader());
            try {
                code.close();
            } finally {
                thread.setContextClassLoader(outer);
            }
        }
    }
}
