package dev.wdproxy.spi.state;

import java.io.IOException;

/**
 * A whole state store, with the namespaces of all plugins. A {@link StateProvider} supplies it, and many threads call
 * it at once.
 */
public interface StateBackend extends AutoCloseable {
    /**
     * Loads all entries, and from then on picks up the changes that other replicas make. A plain {@code wd check} does
     * not call it.
     *
     * @throws IOException to stop wd from starting. The operator sees the message
     */
    void open() throws IOException;

    /**
     * Called instead of {@link #open} by {@code wd explain} and {@code wd check --connect}. If {@code open} creates
     * anything, override this method to only read.
     */
    default void openToRead() throws IOException {
        open();
    }

    /** One namespace of the store. It may be empty until {@link #open} has run. */
    StateStore namespace(String name);

    /**
     * Throws if the store cannot be written. It is called at start if any plugin uses the store, so that the start
     * fails instead of a client's call.
     */
    void requireWritable() throws IOException;

    @Override
    void close();
}
