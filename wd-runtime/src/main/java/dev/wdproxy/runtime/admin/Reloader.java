package dev.wdproxy.runtime.admin;

import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.FederationChanges;
import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.plugin.Generation;
import dev.wdproxy.runtime.plugin.Generations;
import dev.wdproxy.runtime.plugin.Services;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.state.StateStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds chains from the files and from what the admin API has changed, one at a time. */
public final class Reloader {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

    private final Sources sources;
    private final List<Plugin> plugins;
    private final Generations generations;
    private final Services services;
    private final boolean keepsChanges;
    private FederationChanges unkept = FederationChanges.NONE;
    private Set<String> reportedAsIgnored = Set.of();

    public Reloader(
            Sources sources, List<Plugin> plugins, Generations generations, Services services, boolean keepsChanges) {
        this.sources = sources;
        this.plugins = plugins;
        this.generations = generations;
        this.services = services;
        this.keepsChanges = keepsChanges;
    }

    /** A chain that is configured and not started. The caller closes it. */
    public synchronized Generation configure() {
        Configuration configuration = new Configuration(sources);
        return Generation.configure(configuration, current(namesIn(configuration)), plugins, services);
    }

    public synchronized void reload() {
        change((changes, inFile) -> changes);
    }

    /**
     * Swaps in a chain with other changes, once they have proved valid and are stored.
     *
     * @param edit gets the changes so far, and the names in the files
     * @throws ConfigurationException if the result is mistaken; nothing has changed then
     */
    synchronized void change(BiFunction<FederationChanges, Set<String>, FederationChanges> edit) {
        Configuration configuration = new Configuration(sources);
        Set<String> inFile = namesIn(configuration);
        Optional<String> stored = keepsChanges ? store().get(StoredChanges.KEY) : Optional.empty();
        FederationChanges changes = edit.apply(current(inFile), inFile);
        Generation next = Generation.configure(configuration, changes, plugins, services);
        next.start();
        try {
            keep(stored, changes);
        } catch (IOException e) {
            next.close();
            throw new UncheckedIOException("the state store failed, so nothing has changed", e);
        }
        if (!next.ignoredKeys().isEmpty() && !next.ignoredKeys().equals(reportedAsIgnored)) {
            reportedAsIgnored = next.ignoredKeys();
            LOG.info("These keys have no meaning in wd, and are ignored: {}", String.join(", ", reportedAsIgnored));
        }
        if (!changes.removed().isEmpty()) {
            LOG.warn("Left out, because they were deleted through the admin API: {}", new TreeSet<>(changes.removed()));
        }
        generations.install(next);
    }

    private static Set<String> namesIn(Configuration configuration) {
        return MetastoreEntry.namesInFile(configuration.root());
    }

    /** Once the file has caught up with a change, the file rules again. */
    private FederationChanges current(Set<String> inFile) {
        FederationChanges all = keepsChanges
                ? store().get(StoredChanges.KEY).map(StoredChanges::read).orElse(FederationChanges.NONE)
                : unkept;
        Set<String> removed = all.removed().stream().filter(inFile::contains).collect(Collectors.toSet());
        List<String> added = all.added().stream()
                .filter(json ->
                        !inFile.contains(StoredChanges.nameOf(json)) || removed.contains(StoredChanges.nameOf(json)))
                .toList();
        return new FederationChanges(added, removed);
    }

    private void keep(Optional<String> stored, FederationChanges changes) throws IOException {
        unkept = keepsChanges ? unkept : changes;
        Optional<String> next = Optional.of(changes)
                .filter(any -> !any.equals(FederationChanges.NONE))
                .map(StoredChanges::write);
        if (keepsChanges
                && !next.equals(stored)
                && !store().compareAndSet(StoredChanges.KEY, stored.orElse(null), next.orElse(null))) {
            throw new IOException("another process has changed the federation meanwhile");
        }
    }

    private StateStore store() {
        return services.state().namespace(StoredChanges.NAMESPACE);
    }
}
