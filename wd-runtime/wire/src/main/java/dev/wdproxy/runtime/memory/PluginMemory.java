package dev.wdproxy.runtime.memory;

import static com.google.common.base.Preconditions.checkArgument;

import dev.wdproxy.spi.Reservation;
import java.lang.ref.Cleaner;
import java.util.HashMap;
import java.util.Map;

/**
 * The memory that plugins keep between calls. Each may use three quarters of what the others leave, so no cache takes
 * all.
 */
final class PluginMemory {
    static final Cleaner CLEANER = Cleaner.create();

    private final long capacity;
    private final Map<String, Long> byPlugin = new HashMap<>();
    private long used;
    private long refusals;

    PluginMemory(long capacity) {
        this.capacity = capacity;
    }

    Reservation open(String plugin) {
        Usage usage = new Usage(plugin);
        Reservation reservation = new PluginReservation(usage);
        // A reservation that its plugin drops without closing would otherwise leak budget, once more at every reload.
        CLEANER.register(reservation, () -> close(usage));
        return reservation;
    }

    synchronized long used() {
        return used;
    }

    synchronized long refusals() {
        return refusals;
    }

    private synchronized boolean resize(Usage usage, long bytes) {
        checkArgument(bytes >= 0, "a size cannot be negative");
        if (usage.closed) {
            return bytes == 0;
        }
        long growth = bytes - usage.bytes;
        long own = byPlugin.getOrDefault(usage.plugin, 0L);
        if (growth > 0 && growth > (capacity - (used - own)) / 4 * 3 - own) {
            refusals++;
            return false;
        }
        byPlugin.put(usage.plugin, own + growth);
        used += growth;
        usage.bytes = bytes;
        return true;
    }

    private synchronized void close(Usage usage) {
        resize(usage, 0);
        usage.closed = true;
    }

    private static final class Usage {
        final String plugin;
        long bytes;
        boolean closed;

        Usage(String plugin) {
            this.plugin = plugin;
        }
    }

    private final class PluginReservation implements Reservation {
        private final Usage usage;

        PluginReservation(Usage usage) {
            this.usage = usage;
        }

        @Override
        public boolean tryResize(long bytes) {
            return resize(usage, bytes);
        }

        @Override
        public void close() {
            PluginMemory.this.close(usage);
        }
    }
}
