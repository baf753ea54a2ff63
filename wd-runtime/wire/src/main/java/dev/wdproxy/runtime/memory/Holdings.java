package dev.wdproxy.runtime.memory;

import static com.google.common.base.Preconditions.checkArgument;

import dev.wdproxy.spi.Reservation;
import java.lang.ref.Cleaner;
import java.util.HashMap;
import java.util.Map;

/** What plugins keep between calls. Each may take three quarters of what the others leave, so a cache never takes all. */
final class Holdings {
    static final Cleaner CLEANER = Cleaner.create();

    private final long capacity;
    private final Map<String, Long> byPlugin = new HashMap<>();
    private long used;
    private long refusals;

    Holdings(long capacity) {
        this.capacity = capacity;
    }

    Reservation open(String plugin) {
        Share share = new Share(plugin);
        Reservation reservation = new Holding(share);
        // One that its plugin drops unclosed would otherwise be lost to the budget, again at every reload.
        CLEANER.register(reservation, () -> close(share));
        return reservation;
    }

    synchronized long used() {
        return used;
    }

    synchronized long refusals() {
        return refusals;
    }

    private synchronized boolean resize(Share share, long bytes) {
        checkArgument(bytes >= 0, "a size cannot be negative");
        if (share.closed) {
            return bytes == 0;
        }
        long growth = bytes - share.bytes;
        long own = byPlugin.getOrDefault(share.plugin, 0L);
        if (growth > 0 && growth > (capacity - (used - own)) / 4 * 3 - own) {
            refusals++;
            return false;
        }
        byPlugin.put(share.plugin, own + growth);
        used += growth;
        share.bytes = bytes;
        return true;
    }

    private synchronized void close(Share share) {
        resize(share, 0);
        share.closed = true;
    }

    private static final class Share {
        final String plugin;
        long bytes;
        boolean closed;

        Share(String plugin) {
            this.plugin = plugin;
        }
    }

    private final class Holding implements Reservation {
        private final Share share;

        Holding(Share share) {
            this.share = share;
        }

        @Override
        public boolean tryResize(long bytes) {
            return resize(share, bytes);
        }

        @Override
        public void close() {
            Holdings.this.close(share);
        }
    }
}
