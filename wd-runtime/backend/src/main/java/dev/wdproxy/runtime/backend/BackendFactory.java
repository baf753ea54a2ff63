package dev.wdproxy.runtime.backend;

import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.wire.SpillSpace;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.spi.connect.Provider;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/** Makes backends that share one set of pools. */
public final class BackendFactory {
    private final Watchdog watchdog;
    private final SpillSpace spill;
    private final ExecutorService workers;
    private final Pools pools;

    public BackendFactory(Watchdog watchdog, SpillSpace spill, ExecutorService workers) {
        this.watchdog = watchdog;
        this.spill = spill;
        this.workers = workers;
        pools = new Pools(workers);
    }

    /** Returns a factory whose backends share no connection with this factory's. */
    public BackendFactory withOwnPools() {
        return new BackendFactory(watchdog, spill, workers);
    }

    public Backend thrift(MetastoreEntry metastore, String name, MetastoreUris uris, Supplier<Layers> layers) {
        return new ThriftBackend(metastore, name, uris, layers, pools, watchdog, spill, workers);
    }

    public ProvidedBackend provided(MetastoreEntry metastore, String name, Provider provider) {
        return new ProvidedBackend(metastore, name, provider, pools, workers);
    }
}
