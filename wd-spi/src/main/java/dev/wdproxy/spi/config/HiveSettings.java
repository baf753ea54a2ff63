package dev.wdproxy.spi.config;

import java.util.Map;
import java.util.Optional;

/**
 * The {@code configuration-properties} that stand at one level: the server file's, or one entry's own. The runtime
 * implements it, for the thread that configures plugins. A name is what follows {@code hive.metastore.} or
 * {@code metastore.}, such as {@code use.SSL}, or else a whole key; its case does not matter.
 */
public interface HiveSettings {
    /** The trimmed value; empty if it is absent or blank. */
    Optional<String> get(String name);

    /** The value as one of the types that {@link Settings} knows for a single value. A mistake stops the start. */
    <T> Optional<T> get(String name, Class<T> type);

    /** All of them, as they were written. They may hold secrets. */
    Map<String, String> all();

    /** Declares that this plugin provides the protection that a setting asks for, such as SASL. If no plugin does, the start stops. */
    void honour(String name);

    /**
     * Marks a setting as {@link Restricts} marks a key. Call it whether or not the setting is given.
     *
     * @param unless values that restrict nothing, in any case; {@code false} stands for all its spellings
     */
    void restricts(String name, String... unless);

    /** Reports a mistake at a setting, which stops the start. */
    void reject(String name, String reason);
}
