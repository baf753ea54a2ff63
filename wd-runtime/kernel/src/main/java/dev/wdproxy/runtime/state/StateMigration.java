package dev.wdproxy.runtime.state;

import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateStore;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies the state file into the store that a plugin provides, so that switching stores loses nothing. */
public final class StateMigration {
    private static final Logger LOG = LoggerFactory.getLogger(StateMigration.class);

    private StateMigration() {}

    /**
     * Does nothing unless there is such a store and a file. The file is renamed last, so an interrupted migration is
     * repeated, and a finished one never restores entries that were deleted afterwards.
     */
    public static void run(Path directory, StateBackend target) {
        StateFile source = new StateFile(directory);
        Path file = source.path();
        try {
            if (target instanceof StateFile || !source.exists()) {
                return;
            }
            Map<String, Map<String, String>> namespaces = source.read();
            for (Map.Entry<String, Map<String, String>> namespace : namespaces.entrySet()) {
                copy(namespace.getKey(), namespace.getValue(), target.namespace(namespace.getKey()));
            }
            Path moved = Files.move(file, directory.resolve("state.json.moved"), StandardCopyOption.ATOMIC_MOVE);
            LOG.info(
                    "Copied the entries of {} to the state store ({} in all), and renamed it to {}",
                    file,
                    namespaces.values().stream().mapToInt(Map::size).sum(),
                    moved.getFileName());
        } catch (IOException e) {
            throw new ConfigurationException(file + " cannot be moved to the state store: "
                    + (e instanceof FileSystemException ? e.toString() : e.getMessage()));
        }
    }

    private static void copy(String namespace, Map<String, String> entries, StateStore store) throws IOException {
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            if (!store.compareAndSet(entry.getKey(), null, entry.getValue())
                    && !entry.getKey().startsWith(StateStore.DISPOSABLE)
                    && !entry.getValue().equals(store.get(entry.getKey()).orElse(null))) {
                throw new IOException("that has another value for " + Names.quoted(entry.getKey()) + " of "
                        + Names.quoted(namespace) + ". To keep the store's, take the key out of the file");
            }
        }
    }
}
