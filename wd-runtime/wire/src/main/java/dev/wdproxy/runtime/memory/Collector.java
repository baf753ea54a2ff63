package dev.wdproxy.runtime.memory;

import dev.wdproxy.spi.ProxyException;
import java.util.concurrent.TimeUnit;

/**
 * Runs the garbage collector before a call is refused for memory that it may have dropped, as the JDK does for direct
 * buffers. That stops all calls, so it takes at most a tenth of the time.
 */
final class Collector {
    private static final Object LOCK = new Object();

    private static long lastStart = System.nanoTime();
    private static long notBefore = lastStart;

    private Collector() {}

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

    /** Returns once a collection has run that began after it was called. */
    static void run() throws ProxyException {
        long asked = System.nanoTime();
        synchronized (LOCK) {
            try {
                while (lastStart - asked <= 0) {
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
