package dev.wdproxy.runtime.memory;

import dev.wdproxy.spi.ProxyException;
import java.util.concurrent.TimeUnit;

/**
 * Forces a garbage collection before a call is refused for memory that it may already have dropped, as the JDK does for
 * direct buffers. A collection pauses all calls, so forced ones take at most a tenth of the time.
 */
final class ForcedGc {
    private static final Object LOCK = new Object();

    private static long lastStart = System.nanoTime();
    private static long notBefore = lastStart;

    private ForcedGc() {}

    /** Runs a collection, unless the last one was too recent. */
    static void runIfDue() {
        synchronized (LOCK) {
            long now = System.nanoTime();
            if (now - notBefore >= 0) {
                lastStart = now;
                System.gc();
                notBefore = now + 10 * (System.nanoTime() - now);
                LOCK.notifyAll();
            }
        }
    }

    /** Blocks until a collection that began after this call has finished. */
    static void run() throws ProxyException {
        long requestedAt = System.nanoTime();
        synchronized (LOCK) {
            try {
                while (lastStart - requestedAt <= 0) {
                    long now = System.nanoTime();
                    if (now - notBefore < 0) {
                        TimeUnit.NANOSECONDS.timedWait(LOCK, notBefore - now);
                    } else {
                        runIfDue();
                    }
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ProxyException("the call was interrupted", e);
            }
        }
    }
}
