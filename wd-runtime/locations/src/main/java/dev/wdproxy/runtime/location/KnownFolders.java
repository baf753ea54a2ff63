package dev.wdproxy.runtime.location;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.wdproxy.spi.Reservation;
import dev.wdproxy.spi.Target;
import dev.wdproxy.support.storage.Folder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What wd has read of one metastore's folders. It outlasts reloads. Safe on any thread. */
final class KnownFolders implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(KnownFolders.class);
    private static final long WARNING_PAUSE = Duration.ofMinutes(1).toNanos();

    final FolderIndex index;
    final Scan scan;
    final Refresh warehouses;
    final Refresh everything;
    final Turns turns = new Turns();

    /** Where the databases that calls write in were last seen. It saves reads, and never frees a folder. */
    final Cache<Target, List<Folder>> databases = CacheBuilder.newBuilder()
            .maximumSize(500)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    private final String metastore;
    private final AtomicLong warnedAt = new AtomicLong(System.nanoTime() - WARNING_PAUSE);
    private volatile @Nullable Supplier<Iface> reader;

    KnownFolders(String metastore, Reservation memory, Executor workers, Semaphore batches) {
        this.metastore = metastore;
        index = new FolderIndex(memory);
        scan = new Scan(metastore, index, batches, () -> requireNonNull(reader).get());
        String of = " of metastore '" + metastore + "'";
        warehouses = new Refresh("the warehouse" + of, scan::readWarehouses, workers, System::nanoTime);
        everything = new Refresh("the folders" + of, scan::readAll, workers, System::nanoTime);
    }

    /** A long scan goes on with the newest chain's connections. */
    void readWith(Supplier<Iface> newest) {
        reader = newest;
    }

    void warnOfGap() {
        long last = warnedAt.get();
        long now = System.nanoTime();
        if (now - last >= WARNING_PAUSE && warnedAt.compareAndSet(last, now)) {
            LOG.warn(
                    "The location check goes on without knowing all folders of metastore '{}', which are thus not all"
                            + " protected",
                    metastore);
        }
    }

    @Override
    public void close() {
        index.close();
    }
}
