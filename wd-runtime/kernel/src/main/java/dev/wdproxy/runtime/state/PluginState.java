package dev.wdproxy.runtime.state;

import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateStore;
import java.io.IOException;

/** Gives each plugin its own part of the process's state store. */
public final class PluginState {
    private final StateBackend backend;
    private volatile boolean provedWritable;

    public PluginState(StateBackend backend) {
        this.backend = backend;
    }

    public StateStore of(String plugin) {
        return new RedactingStateStore(plugin, backend.namespace(plugin));
    }

    /** Throws unless the store is writable. After one success it no longer checks, so an outage blocks no reload. */
    public void requireWritable() {
        if (!provedWritable) {
            try {
                backend.requireWritable();
                provedWritable = true;
            } catch (IOException e) {
                throw new ConfigurationException(String.valueOf(e.getMessage()));
            }
        }
    }
}
