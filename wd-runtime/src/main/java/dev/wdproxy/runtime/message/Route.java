package dev.wdproxy.runtime.message;

import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.Metastore;
import org.jspecify.annotations.Nullable;

/**
 * Where a call is going.
 *
 * @param deadline on the {@link Watchdog}'s clock
 * @param checkOnly whether it stops behind the guards
 */
public record Route(@Nullable Metastore metastore, long deadline, boolean checkOnly) {
    static final Route UNDECIDED = new Route(null, Watchdog.NEVER, false);

    Route to(Metastore target) {
        return new Route(target, deadline, checkOnly);
    }

    Route until(long time) {
        return new Route(metastore, Math.min(deadline, time), checkOnly);
    }

    Route checkOnly(boolean value) {
        return new Route(metastore, deadline, value);
    }
}
