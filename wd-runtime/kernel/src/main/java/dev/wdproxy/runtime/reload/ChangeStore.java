package dev.wdproxy.runtime.reload;

import com.google.common.collect.Sets;
import dev.wdproxy.runtime.config.FederationChanges;
import dev.wdproxy.runtime.state.StateFile;
import dev.wdproxy.runtime.wire.Watchdog;
import dev.wdproxy.spi.state.StateBackend;
import dev.wdproxy.spi.state.StateStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps what the admin API has changed, until the files have caught up with it. For one thread at a time. */
public final class ChangeStore {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeStore.class);

    /** How long an edit may take to reach every replica. */
    private static final Duration ROLLOUT = Duration.ofHours(1);

    private final StateBackend state;
    private final boolean isDurable;
    private Optional<String> inMemory = Optional.empty();
    private Optional<String> inEffect = Optional.empty();
    private Set<String> namesInFiles = Set.of();
    private Set<String> namesBeforeACut = Set.of();
    private long forgetAt = Watchdog.NEVER;

    /** If it is not durable, changes last as long as the process. */
    public ChangeStore(StateBackend state, boolean isDurable) {
        this.state = state;
        this.isDurable = isDurable;
    }

    /** The changes that are stored now, less those that files with these metastores have caught up with. */
    public FederationChanges pending(Set<String> inFiles) {
        return read().pending(inFiles);
    }

    Stored read() {
        return new Stored(isDurable ? store().get(StoredChanges.KEY) : inMemory);
    }

    /** As {@link #read}, with what other replicas have stored a moment ago. */
    Stored readLatest() throws IOException {
        if (isDurable) {
            store().refresh();
        }
        return read();
    }

    /** Whether another replica has stored something that has not been tried here. */
    boolean isAhead() {
        return !read().text().equals(inEffect);
    }

    void markTried(Stored stored) {
        inEffect = stored.text();
    }

    /**
     * After an edit of the files has been applied on top of these changes.
     *
     * @param beforeACut names that the files may lack only for now, so that their deletions are still needed
     */
    void filesApplied(Stored stored, Set<String> inFiles, Set<String> beforeACut) {
        namesBeforeACut = beforeACut;
        markTried(stored);
        namesInFiles = inFiles;
        // Replicas that have yet to get the edit still need the changes that it makes needless here.
        boolean isShared = isDurable && !(state instanceof StateFile);
        forgetAt = Watchdog.now() + (isShared ? ROLLOUT.toNanos() : 0);
        forgetIfDue();
    }

    /** Whether the last edit may still be on its way to other replicas. */
    boolean isRollingOut() {
        return forgetAt != Watchdog.NEVER;
    }

    void forgetIfDue() {
        if (Watchdog.now() >= forgetAt) {
            forgetWhatTheFilesHave();
        }
    }

    void forgetWhatTheFilesHave() {
        forgetAt = Watchdog.NEVER;
        Stored stored = new Stored(inEffect);
        try {
            if (inEffect.isPresent()) {
                boolean unused = replace(stored, stored.pending(namesInFiles));
            }
        } catch (IOException e) {
            LOG.warn("The state store still holds changes that the files have caught up with: {}", e.getMessage());
        }
    }

    /** Returns false if another replica has changed the store meanwhile. */
    boolean replace(Stored stored, FederationChanges changes) throws IOException {
        Set<String> removed =
                Sets.union(changes.removed(), Sets.intersection(stored.all().removed(), namesBeforeACut));
        Optional<String> next = Optional.of(new FederationChanges(changes.added(), removed))
                .filter(any -> !any.equals(FederationChanges.NONE))
                .map(StoredChanges::write);
        if (!isDurable) {
            inMemory = next;
        } else if (!next.equals(stored.text())
                && !store().compareAndSet(StoredChanges.KEY, stored.text().orElse(null), next.orElse(null))) {
            return false;
        }
        inEffect = next;
        return true;
    }

    private StateStore store() {
        return state.namespace(StoredChanges.NAMESPACE);
    }

    /** What the store held at one moment. */
    record Stored(Optional<String> text) {
        FederationChanges all() {
            return text.map(StoredChanges::read).orElse(FederationChanges.NONE);
        }

        /** Once the file has caught up with a change, the file rules again. */
        FederationChanges pending(Set<String> inFiles) {
            FederationChanges all = all();
            Set<String> removed =
                    all.removed().stream().filter(inFiles::contains).collect(Collectors.toSet());
            List<String> added = all.added().stream()
                    .filter(json -> !inFiles.contains(FederationChanges.nameOf(json))
                            || removed.contains(FederationChanges.nameOf(json)))
                    .toList();
            return new FederationChanges(added, removed);
        }
    }
}
