package dev.wdproxy.spi.state;

import dev.wdproxy.spi.config.Settings;
import java.util.Optional;

/**
 * Lets a plugin keep the state store somewhere other than {@code state-dir}. The plugin's class implements it in
 * addition to {@code Plugin}.
 */
public interface StateProvider {
    /**
     * Creates the store, without opening it. This is called once in a process, before any plugin is configured, so
     * changing its keys takes a restart. The plugin's {@code configure} must read the same keys. If two plugins provide
     * a store, wd does not start.
     *
     * @return empty if this plugin's store is not configured
     */
    Optional<StateBackend> provide(Settings settings);
}
