package dev.wdproxy.runtime.config.edit;

import static java.util.Objects.requireNonNull;

import dev.wdproxy.runtime.config.MetastoreEntry;
import dev.wdproxy.runtime.config.SourceText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares an edit with the files in effect, and with their last complete version. Both are needed for a file that is
 * written slowly: its first part may lack a whole metastore, which is harmless and applies, and its second part may have
 * that metastore without its restrictions. Not thread-safe.
 */
public final class EditChecker {
    private @Nullable Snapshot inEffect;

    /** For each file, the last snapshot in which it did not look truncated. */
    private List<Snapshot> complete = List.of();

    public Snapshot inEffect() {
        return requireNonNull(inEffect);
    }

    /**
     * Judges an edit. The first files have nothing to be compared with.
     *
     * @throws ConfigurationException if it allows more, and that may be an accident
     */
    public void requireDeliberate(Snapshot edited) {
        if (inEffect == null) {
            return;
        }
        edited.requireDeliberate(inEffect);
        for (int i = 0; i < complete.size(); i++) {
            SourceText file = edited.files().get(i);
            if (!mayBeTruncated(file, inEffect, i) && mayBeTruncated(file, complete.get(i), i)) {
                edited.requireAllOf(complete.get(i), file);
            }
        }
    }

    public void applied(Snapshot snapshot) {
        List<Snapshot> next = new ArrayList<>();
        for (int i = 0; i < snapshot.files().size(); i++) {
            boolean looksTruncated = inEffect != null
                    && mayBeTruncated(snapshot.files().get(i), complete.get(i), i)
                    && !mayBeTruncated(complete.get(i).files().get(i), snapshot, i);
            next.add(looksTruncated ? complete.get(i) : snapshot);
        }
        inEffect = snapshot;
        complete = next;
    }

    /** If a file looks truncated (it lost its end mark and gained nothing), the metastores that it had before. */
    public Set<String> namesBeforeACut() {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < complete.size(); i++) {
            if (complete.get(i).files().get(i).isWhole()
                    && !inEffect().files().get(i).isWhole()) {
                names.addAll(MetastoreEntry.namesInFile(
                        complete.get(i).configuration().root()));
            }
        }
        return names;
    }

    private static boolean mayBeTruncated(SourceText file, Snapshot other, int index) {
        SourceText whole = other.files().get(index);
        return file.isSameAs(whole) || (!file.isWhole() && file.addsNothingTo(whole));
    }
}
