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
 * What an edit is held against: the files in effect, and the fuller ones of which those may be a part. A slow writer's first
 * piece may lack a whole metastore, which is harmless, and its second piece only that metastore's restrictions. For one
 * thread at a time.
 */
public final class EditChecker {
    private @Nullable Snapshot inEffect;

    /** One for each file, since the other file may be edited between two pieces. */
    private List<Snapshot> fullest = List.of();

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
        for (int i = 0; i < fullest.size(); i++) {
            SourceText file = edited.files().get(i);
            if (!mayBePartOf(file, inEffect, i) && mayBePartOf(file, fullest.get(i), i)) {
                edited.requireAllOf(fullest.get(i), file);
            }
        }
    }

    public void applied(Snapshot snapshot) {
        List<Snapshot> next = new ArrayList<>();
        for (int i = 0; i < snapshot.files().size(); i++) {
            boolean isLess = inEffect != null
                    && mayBePartOf(snapshot.files().get(i), fullest.get(i), i)
                    && !mayBePartOf(fullest.get(i).files().get(i), snapshot, i);
            next.add(isLess ? fullest.get(i) : snapshot);
        }
        inEffect = snapshot;
        fullest = next;
    }

    /** The metastores' names from before a file lost its mark and gained nothing, which is how a cut looks. */
    public Set<String> namesBeforeACut() {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < fullest.size(); i++) {
            if (fullest.get(i).files().get(i).isWhole()
                    && !inEffect().files().get(i).isWhole()) {
                names.addAll(MetastoreEntry.namesInFile(
                        fullest.get(i).configuration().root()));
            }
        }
        return names;
    }

    private static boolean mayBePartOf(SourceText file, Snapshot other, int index) {
        SourceText whole = other.files().get(index);
        return file.isSameAs(whole) || (!file.isWhole() && file.addsNothingTo(whole));
    }
}
