package dev.wdproxy.plugin.cache;

import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.config.Default;
import dev.wdproxy.spi.config.Size;
import dev.wdproxy.support.call.WriteTracker;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Answers repeated reads from memory, for each metastore whose entry has the key {@code cache}. */
public final class CachePlugin implements Plugin {
    /**
     * The keys under {@code cache}.
     *
     * @param maxSize the most that this metastore's answers may take of the heap
     * @param maxAge how long an answer is used, counted from when the metastore was asked
     */
    public record Keys(
            @Default("64MB") Size maxSize, @Default("30s") Duration maxAge) {
        public Keys {
            if (maxSize.bytes() <= 0) {
                throw new IllegalArgumentException("max-size must be above 0");
            }
            if (maxAge.isZero()) {
                throw new IllegalArgumentException("max-age must be above 0");
            }
        }
    }

    private static final Duration SWEEP_PAUSE = Duration.ofMinutes(1);

    private final LongSupplier nanos;

    public CachePlugin() {
        this(System::nanoTime);
    }

    CachePlugin(LongSupplier nanos) {
        this.nanos = nanos;
    }

    @Override
    public void configure(PluginContext context) {
        // An earlier chain may be writing where this one cannot see it: with no cache, or under another name.
        AtomicInteger chains = context.retained("chains", AtomicInteger.class, AtomicInteger::new);
        chains.incrementAndGet();
        context.onClose(chains::decrementAndGet);

        Room room = new Room(context.reservation());
        context.onClose(room);
        Map<Metastore, Interceptor> caches = new HashMap<>();
        for (Metastore metastore : context.metastores()) {
            context.settings(metastore)
                    .get("cache", Keys.class)
                    .ifPresent(keys ->
                            caches.put(metastore, cache(context, metastore, keys, room, () -> chains.get() == 1)));
        }
        if (!caches.isEmpty()) {
            context.intercept(Stage.SHAPE, MetastoreCache::concerns, (call, chain) -> {
                Interceptor cache = caches.get(call.metastore().orElseThrow());
                return cache == null ? chain.proceed(call) : cache.intercept(call, chain);
            });
        }
    }

    /** Answers end with their chain. The record of writes goes on, since one that wd lost sight of may still land. */
    private Interceptor cache(
            PluginContext context, Metastore metastore, Keys keys, Room room, BooleanSupplier isOnlyChain) {
        WriteTracker writes = context.retained(metastore.name(), WriteTracker.class, () -> new WriteTracker(nanos));
        Answers answers = new Answers(keys, room, nanos);
        context.every(SWEEP_PAUSE, answers::sweep);
        context.gauge("cache_size_bytes", "Heap that cached answers take", "metastore")
                .track(() -> (double) answers.bytes(), metastore.name());
        return new MetastoreCache(
                writes,
                answers,
                new UncachedTables(writes, keys.maxAge(), nanos),
                isOnlyChain,
                context.counter(
                        "cache_reads",
                        "Reads of a kind that is cached, by where the answer came from",
                        "metastore",
                        "result"));
    }
}
