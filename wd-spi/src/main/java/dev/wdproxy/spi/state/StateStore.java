package dev.wdproxy.spi.state;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A map from keys to text that survives restarts. The runtime or a {@link StateProvider} implements it, and it is safe
 * to use on any thread.
 */
public interface StateStore {
    /**
     * The key prefix for entries that can be recreated. When two stores are merged, either value of such an entry may
     * be kept.
     */
    String DISPOSABLE = "disposable/";

    /** The value of a key. It is read from memory, so it is cheap enough to use in every call. */
    Optional<String> get(String key);

    /** All current entries. */
    Map<String, String> entries();

    /**
     * Sets a key if it has the expected value. For both values, null means that the key is absent. The change is
     * durable when this method returns.
     *
     * <p>To test whether the store is writable, set a key to its current value. That throws if the store is known to
     * reject changes.
     *
     * @return false if the key has another value, in which case nothing is changed
     * @throws UnconfirmedChangeException if the change may or may not have been stored
     * @throws IOException if the change could not be stored
     */
    boolean compareAndSet(String key, @Nullable String expected, @Nullable String value) throws IOException;

    /**
     * Loads the changes that other processes have made, now. A {@link #compareAndSet} that returns false does this too.
     *
     * @throws IOException if the store cannot be read
     */
    void refresh() throws IOException;
}
