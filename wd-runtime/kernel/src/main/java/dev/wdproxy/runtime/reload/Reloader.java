package dev.wdproxy.runtime.reload;

import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.FederationChanges;
import dev.wdproxy.runtime.config.SourceText;
import dev.wdproxy.runtime.config.edit.EditChecker;
import dev.wdproxy.runtime.reload.ChainBuilder.Built;
import dev.wdproxy.runtime.reload.ChangeStore.Stored;
import dev.wdproxy.spi.state.UnconfirmedChangeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;

/** Applies changes of configuration one at a time: edits of the files, the admin API's, and other replicas'. */
public final class Reloader {
    private static final int ATTEMPTS = 10;

    private final ChainBuilder builder;
    private final ChangeStore store;
    private final Installer installer;
    private final EditChecker edits = new EditChecker();

    public Reloader(ChainBuilder builder, ChangeStore store, Installer installer) {
        this.builder = builder;
        this.store = store;
        this.installer = installer;
    }

    public synchronized void reload() {
        reload(builder.read());
    }

    /**
     * Swaps in a chain made from these files.
     *
     * @return a line for each changed key that needs a restart, and for each service that failed to start
     * @throws ConfigurationException if they have mistakes, or may allow more by accident; the old chain then stays
     */
    public synchronized List<String> reload(List<SourceText> edited) {
        // Always prune first, in case the last pruning is not due yet or failed because the store was down.
        // Otherwise this edit could revive a stored change that the previous edit had made obsolete.
        store.prune();
        Stored stored = store.read();
        Built next = builder.configure(edited, stored::pending);
        try {
            edits.requireDeliberate(next.snapshot());
        } catch (RuntimeException | Error e) {
            next.generation().close();
            throw e;
        }
        next.generation().start();
        List<String> needRestart = install(next);
        store.filesApplied(stored, next.namesInFiles(), edits.namesBeforeACut());
        return needRestart;
    }

    public synchronized List<SourceText> filesInEffect() {
        return edits.inEffect().files();
    }

    public synchronized boolean isBehindTheStore() {
        store.pruneIfDue();
        return store.hasUntriedChanges();
    }

    /** Applies what another replica has stored. A change that is invalid here is tried only once. */
    public synchronized List<String> followTheStore() {
        Stored stored = store.read();
        store.markTried(stored);
        Built next = builder.configure(filesInEffect(), stored::pending);
        next.generation().start();
        return install(next);
    }

    /**
     * Validates a change from the admin API, stores it, and installs the new chain. Unlike a file, a request cannot be
     * truncated, so it is not checked for accidental deletions.
     *
     * @param edit gets the changes so far and the names in the files. It runs again if another replica stored first
     * @throws ConfigurationException if the result has mistakes; the old chain then stays
     */
    public synchronized void change(BiFunction<FederationChanges, Set<String>, FederationChanges> edit) {
        try {
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                if (tryChange(edit)) {
                    return;
                }
            }
            throw new IOException("other replicas keep changing the federation");
        } catch (UnconfirmedChangeException e) {
            throw new UncheckedIOException("the state store did not confirm the change, which may yet hold", e);
        } catch (IOException e) {
            throw new UncheckedIOException("the state store failed, so nothing has changed", e);
        }
    }

    private boolean tryChange(BiFunction<FederationChanges, Set<String>, FederationChanges> edit) throws IOException {
        Stored stored = store.readLatest();
        Built next = builder.configure(filesInEffect(), inFiles -> edit.apply(stored.pending(inFiles), inFiles));
        next.generation().start();
        boolean kept = false;
        try {
            // While an edit of the files rolls out, other replicas still need the changes that it contains.
            kept = store.replace(
                    stored, store.isRollingOut() ? edit.apply(stored.all(), next.namesInFiles()) : next.changes());
        } finally {
            if (kept) {
                install(next);
            } else {
                next.generation().close();
            }
        }
        return kept;
    }

    private List<String> install(Built next) {
        List<String> needRestart = installer.install(next);
        edits.applied(next.snapshot());
        return needRestart;
    }
}
