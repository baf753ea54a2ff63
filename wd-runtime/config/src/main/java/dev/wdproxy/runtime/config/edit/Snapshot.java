package dev.wdproxy.runtime.config.edit;

import dev.wdproxy.runtime.config.Configuration;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Restrictions;
import dev.wdproxy.runtime.config.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The files at one moment, with what they restrict. It judges an edit by comparing the meanings before and after.
 *
 * <p>A file that is cut short, or has lost a line, is often still valid. So an edit needs the mark {@code ...} if it
 * deletes a restriction, or if it allows more although nothing new is written.
 */
public record Snapshot(List<SourceText> files, Configuration configuration) {
    private static final int MAX_NAMED = 5;

    /**
     * Checks the edit from an earlier snapshot to this one.
     *
     * @throws ConfigurationException if it allows more, and that may be an accident
     */
    public void requireDeliberate(Snapshot before) {
        List<Integer> edited = IntStream.range(0, files.size())
                .filter(i -> !files.get(i).isSameAs(before.files.get(i)))
                .boxed()
                .toList();
        if (edited.stream().allMatch(i -> files.get(i).isWhole())) {
            return;
        }
        List<Restrictions.Found> found = before.configuration.restrictions().loosenedIn(configuration);
        List<String> problems = new ArrayList<>();
        for (int i : edited) {
            SourceText file = files.get(i);
            // One file's key can also be loosened by an edit of the other.
            List<Restrictions.Found> here = found.stream()
                    .filter(one -> one.files().contains(file.name())
                            || edited.stream()
                                    .noneMatch(other -> one.files()
                                            .contains(files.get(other).name())))
                    .toList();
            if (!here.isEmpty() && !file.isWhole()) {
                boolean addsNothing = file.addsNothingTo(before.files.get(i));
                List<String> texts = here.stream()
                        .filter(one -> one.isDeletion() || addsNothing)
                        .map(Restrictions.Found::text)
                        .distinct()
                        .toList();
                if (!texts.isEmpty()) {
                    problems.add(refusal(file, texts));
                }
            }
        }
        if (!problems.isEmpty()) {
            throw new ConfigurationException(problems);
        }
    }

    /** Requires that a file which may be a truncated copy of an earlier one restricts all that the earlier one did. */
    void requireAllOf(Snapshot earlier, SourceText file) {
        List<String> texts = earlier.configuration.restrictions().loosenedIn(configuration).stream()
                .filter(one -> one.files().contains(file.name()))
                .map(Restrictions.Found::text)
                .distinct()
                .toList();
        if (!texts.isEmpty()) {
            throw new ConfigurationException(refusal(file, texts));
        }
    }

    private static String refusal(SourceText file, List<String> texts) {
        return file.name() + ": the edit " + String.join("; ", texts.subList(0, Math.min(texts.size(), MAX_NAMED)))
                + (texts.size() > MAX_NAMED ? "; and " + (texts.size() - MAX_NAMED) + " more" : "")
                + ". Such an edit applies only from a file that ends with the line '...', which shows that it is whole."
                + " If you mean it, add that line. Until then none of the edit applies, not even what takes rights away";
    }

    /** The names of the files that have restrictions but no end mark, so that an edit could not delete one. */
    public List<String> unmarkedFiles() {
        return files.stream()
                .filter(file -> !file.isWhole() && configuration.restrictions().anyIn(file.name()))
                .map(SourceText::name)
                .toList();
    }
}
