package dev.wdproxy.runtime.config;

import static java.util.Objects.requireNonNull;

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
public final class Editions {
    private @Nullable Edition inEffect;

    /** One for each file, since the other file may be edited between two pieces. */
    private List<Edition> fullest = List.of();

    public Edition inEffect() {
        return requireNonNull(inEffect);
    }

    /**
     * Judges an edit. The first files have nothing to be compared with.
     *
     * @throws ConfigurationException if it allows more, and that may be an accident
     */
    public void requireDeliberate(Edition edited) {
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

    public void applied(Edition edition) {
        List<Edition> next = new ArrayList<>();
        for (int i = 0; i < edition.files().size(); i++) {
            boolean isLess = inEffect != null
                    && mayBePartOf(edition.files().get(i), fullest.get(i), i)
                    && !mayBePartOf(fullest.get(i).files().get(i), edition, i);
            next.add(isLess ? fullest.get(i) : edition);
        }
        inEffect = edition;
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

    private static boolean mayBePartOf(SourceText file, Edition other, int index) {
        SourceText whole = other.files().get(index);
        return file.isSameAs(whole) || (!file.isWhole() && file.addsNothingTo(whole));
    }
}
