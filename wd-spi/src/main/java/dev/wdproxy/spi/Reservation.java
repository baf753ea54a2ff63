package dev.wdproxy.spi;

/**
 * An amount of heap that a plugin counts against wd's memory budget. Get one from {@link Call#reserve} for work within
 * a call, or from {@link PluginContext#reservation} for data that you keep longer. The runtime implements it, and it is
 * safe to use on any thread.
 *
 * <p>Whatever the runtime decodes for a plugin is already counted. Reserve only for data that the plugin builds or
 * keeps itself.
 */
public interface Reservation extends AutoCloseable {
    /**
     * Changes the reserved amount, without waiting. Shrinking always succeeds.
     *
     * @return false if the budget has no room, or the reservation is closed. The amount is then unchanged
     */
    boolean tryResize(long bytes);

    /** Releases the memory. Closing it again does nothing. */
    @Override
    void close();

    /** An upper bound for the heap that a string uses, including its entry in a list, set or map. */
    static long sizeOf(String text) {
        return 96 + 2L * text.length();
    }

    /** The sum of {@link #sizeOf(String)} for several strings. */
    static long sizeOf(Iterable<String> texts) {
        long size = 0;
        for (String text : texts) {
            size += sizeOf(text);
        }
        return size;
    }
}
