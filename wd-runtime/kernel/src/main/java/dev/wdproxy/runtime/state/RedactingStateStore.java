package dev.wdproxy.runtime.state;

import dev.wdproxy.spi.state.StateStore;
import dev.wdproxy.spi.state.StateStoreException;
import dev.wdproxy.spi.state.UnconfirmedChangeException;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A plugin's namespace in the store. The store's error messages may name an address, a user or a file, so they are only
 * logged. The plugin gets a generic message, which is safe to pass on to a client.
 */
public final class RedactingStateStore implements StateStore {
    private static final Logger LOG = LoggerFactory.getLogger(RedactingStateStore.class);

    private final String plugin;
    private final StateStore store;
    private final AtomicReference<String> lastChangeFailure = new AtomicReference<>("");
    private final AtomicReference<String> lastReadFailure = new AtomicReference<>("");

    public RedactingStateStore(String plugin, StateStore store) {
        this.plugin = plugin;
        this.store = store;
    }

    @Override
    public Optional<String> get(String key) {
        return store.get(key);
    }

    @Override
    public Map<String, String> entries() {
        return store.entries();
    }

    @Override
    public boolean compareAndSet(String key, @Nullable String expected, @Nullable String value)
            throws StateStoreException {
        try {
            boolean matched = store.compareAndSet(key, expected, value);
            lastChangeFailure.set("");
            return matched;
        } catch (IOException e) {
            logIfNew("change", lastChangeFailure, e);
            throw e instanceof UnconfirmedChangeException
                    ? new UnconfirmedChangeException("the state store did not confirm the change, which may yet hold")
                    : new StateStoreException("the state store failed, so nothing has changed");
        }
    }

    @Override
    public void refresh() throws StateStoreException {
        try {
            store.refresh();
            lastReadFailure.set("");
        } catch (IOException e) {
            logIfNew("read", lastReadFailure, e);
            throw new StateStoreException("the state store cannot be read");
        }
    }

    /** Skips repeats, since clients can cause any number of failures during an outage. */
    private void logIfNew(String verb, AtomicReference<String> last, IOException failure) {
        String detail = failure.toString();
        if (!detail.equals(last.getAndSet(detail))) {
            LOG.error("Plugin '{}' cannot {} the state store: {}", plugin, verb, detail);
        }
    }
}
