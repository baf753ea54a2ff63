package dev.wdproxy.spi.http;

/**
 * An HTTP port on which a plugin registers handlers: wd's main port, or one of the plugin's own. The runtime implements
 * it. Use it only inside {@link dev.wdproxy.spi.Plugin#configure}.
 */
public interface HttpPort {
    /** Registers a handler for {@link Access#USER authenticated users}. */
    default void handle(String prefix, Handler handler) {
        handle(prefix, Access.USER, handler);
    }

    /**
     * Registers a handler for a path and everything under it. One plugin's prefixes may nest, and then the longest
     * decides both the handler and the access. wd does not start if a prefix is registered twice, or overlaps another
     * plugin's prefix, a {@link Route} or one of wd's own paths.
     *
     * @param prefix whole segments: {@code /jobs} matches {@code /jobs} and {@code /jobs/7}, but not {@code /jobs2}.
     *     Segments may contain ASCII letters, digits and {@code -._~}. On a port of the plugin's own, {@code /} matches
     *     every path
     */
    void handle(String prefix, Access access, Handler handler);
}
