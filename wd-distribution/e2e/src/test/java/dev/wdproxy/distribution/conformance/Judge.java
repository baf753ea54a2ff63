package dev.wdproxy.distribution.conformance;

import dev.wdproxy.distribution.conformance.Script.Case;
import dev.wdproxy.distribution.conformance.Script.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Holds runs through wd against the reference, and remembers which listed differences it has met. */
final class Judge {
    /** What differs between any two runs: times, and the sizes of files that hold them. */
    private static final Pattern VOLATILE =
            Pattern.compile("\\w{3} \\w{3} \\d\\d \\d\\d:\\d\\d:\\d\\d UTC \\d{4}|\\b\\d{10}(\\d{3})?\\b(?=[^-]|$)");

    final Set<Difference> met = ConcurrentHashMap.newKeySet();

    /** The reference must do what the script says, or the script tests nothing. */
    static List<String> faultsOfReference(Run reference, Case each) {
        return reference.outcomes.get(each).stream()
                .filter(outcome -> outcome.failed() != (outcome.step().kind() == Kind.FAILS))
                .map(Outcome::toString)
                .toList();
    }

    List<String> faults(Run reference, Run run, Case each) {
        List<Outcome> expected = reference.outcomes.get(each);
        List<Outcome> actual = run.outcomes.get(each);
        List<String> faults = new ArrayList<>();
        for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
            fault(run.cell, expected.get(i), actual.get(i)).ifPresent(faults::add);
        }
        return faults;
    }

    private Optional<String> fault(Cell cell, Outcome expected, Outcome actual) {
        Optional<Difference> refusal = Differences.refusal(cell, actual.step());
        if (refusal.isPresent()) {
            met.add(refusal.get());
            boolean isClean = actual.failed()
                    && refusal.get().text().matcher(actual.error()).find()
                    // Iceberg writes a new metadata file before it asks. Nothing refers to it.
                    && actual.files().stream().allMatch(folder -> folder.contains("/metadata has "))
                    && actual.metadata().isEmpty();
            return isClean
                    ? Optional.empty()
                    : Optional.of(actual + "\n  is listed as a refusal that changes nothing and says /"
                            + refusal.get().text() + "/");
        }
        if (actual.failed() != expected.failed()) {
            return Optional.of(actual + "\n  but on its own metastore it " + (expected.failed() ? "fails" : "works"));
        }
        if (!actual.files().equals(expected.files())) {
            return Optional.of(difference(actual, "files", expected.files(), actual.files()));
        }
        List<String> wanted = comparable(expected);
        List<String> got = comparable(actual);
        for (Difference cosmetic : Differences.cosmetic(cell, actual.step())) {
            if (!wanted.equals(got) && !removed(cosmetic, wanted).equals(removed(cosmetic, got))) {
                met.add(cosmetic);
            }
            wanted = cosmetic.without(wanted);
            got = cosmetic.without(got);
        }
        return wanted.equals(got) ? Optional.empty() : Optional.of(difference(actual, "rows", wanted, got));
    }

    private static List<String> comparable(Outcome outcome) {
        return outcome.step().isQuery()
                ? outcome.rows()
                : outcome.rows().stream()
                        .map(row -> VOLATILE.matcher(row).replaceAll("TIME").replaceAll("\\s+", " "))
                        .filter(row -> !row.isBlank())
                        .toList();
    }

    private static List<String> removed(Difference cosmetic, List<String> rows) {
        return rows.stream()
                .flatMap(row -> cosmetic.text().matcher(row).results())
                .map(match -> match.group())
                .toList();
    }

    private static String difference(Outcome actual, String what, List<String> wanted, List<String> got) {
        List<String> missing = new ArrayList<>(wanted);
        List<String> extra = new ArrayList<>(got);
        got.forEach(missing::remove);
        wanted.forEach(extra::remove);
        return actual.step().text()
                + (missing.isEmpty() && extra.isEmpty()
                        ? "\n  has its %s in the order %s, not %s".formatted(what, got, wanted)
                        : "\n  lacks the %s %s\n  and has %s".formatted(what, missing, extra));
    }
}
