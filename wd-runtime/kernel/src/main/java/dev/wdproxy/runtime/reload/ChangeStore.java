package dev.wdproxy.runtime.reload;

import com.google.common.collect.Sets;
import dev.wdproxy.runtime.config.FederationChanges;
import dev.wdproxy.runtime.state.StateFile;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateStore;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores the admin API's changes to the federation, until the files contain them too. Not thread-safe. */
public final class ChangeStore {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeStore.class);

    /** How long an edit may take to reach every replica. */
    private static final Duration ROLLOUT = Duration.ofHours(1);

    private final StateBackend state;
    private final boolean isDurable;
    private Optional<String> inMemory = Optional.empty();
    private Optional<String> lastTried = Optional.empty();
    private Set<String> namesInFiles = Set.of();
    private Set<String> namesBeforeTruncation = Set.of();
    private long pruneAt = Watchdog.NEVER;

    /** Without {@code isDurable}, changes are kept in memory only. */
    public ChangeStore(StateBackend state, boolean isDurable) {
        this.state = state;
        this.isDurable = isDurable;
    }

    /** The stored changes that files with these metastores do not contain yet. */
    public FederationChanges pending(Set<String> inFiles) {
        return read().pending(inFiles);
    }

    Stored read() {
        return new Stored(isDurable ? store().get(FederationChanges.KEY) : inMemory);
    }

    /** As {@link #read}, but first fetches other replicas' latest changes. */
    Stored readLatest() throws IOException {
        if (isDurable) {
            store().refresh();
        }
        return read();
    }

    /** Whether another replica has stored something that has not been tried here. */
    boolean hasUntriedChanges() {
        return !read().text().equals(lastTried);
    }

    void markTried(Stored stored) {
        lastTried = stored.text();
    }

    /**
     * Records that an edit of the files was applied together with these changes, and schedules their pruning.
     *
     * @param beforeTruncation metastores that may be missing only because a file is truncated; their deletions stay
     */
    void filesApplied(Stored stored, Set<String> inFiles, Set<String> beforeTruncation) {
        namesBeforeTruncation = beforeTruncation;
        markTried(stored);
        namesInFiles = inFiles;
        // Replicas that do not have the edited files yet still need the stored changes.
        boolean isShared = isDurable && !(state instanceof StateFile);
        pruneAt = Watchdog.now() + (isShared ? ROLLOUT.toNanos() : 0);
        pruneIfDue();
    }

    /** Whether the last edit may still be on its way to other replicas. */
    boolean isRollingOut() {
        return pruneAt != Watchdog.NEVER;
    }

    void pruneIfDue() {
        if (Watchdog.now() >= pruneAt) {
            prune();
        }
    }

    /** Deletes the stored changes that the files contain. */
    void prune() {
        pruneAt = Watchdog.NEVER;
        Stored stored = new Stored(lastTried);
        try {
            if (lastTried.isPresent()) {
                boolean unused = replace(stored, stored.pending(namesInFiles));
            }
        } catch (IOException e) {
            LOG.warn("The state store still holds changes that the files have caught up with: {}", e.getMessage());
        }
    }

    /** Returns false if another replica has changed the store meanwhile. */
    boolean replace(Stored stored, FederationChanges changes) throws IOException {
        Set<String> removed =
                Sets.union(changes.removed(), Sets.intersection(stored.all().removed(), namesBeforeTruncation));
        Optional<String> next = Optional.of(new FederationChanges(changes.added(), removed))
                .filter(any -> !any.equals(FederationChanges.NONE))
                .map(FederationChanges::toJson);
        if (!isDurable) {
            inMemory = next;
        } else if (!next.equals(stored.text())
                && !store().compareAndSet(FederationChanges.KEY, stored.text().orElse(null), next.orElse(null))) {
            return false;
        }
        lastTried = next;
        return true;
    }

    private StateStore store() {
        return state.namespace(FederationChanges.NAMESPACE);
    }

    /** What the store held at one moment. */
    record Stored(Optional<String> text) {
        FederationChanges all() {
            return text.map(FederationChanges::fromJson).orElse(FederationChanges.NONE);
        }

        FederationChanges pending(Set<String> inFiles) {
            return all().pending(inFiles);
        }
    }
}
