package dev.wdproxy.distribution.conformance;

import dev.wdproxy.distribution.conformance.Script.Step;
import java.util.List;

/**
 * What came of a statement, in a cell's generalised names.
 *
 * @param error null if it succeeded
 * @param files each folder whose files it changed, with the number that are left
 * @param metadata what it changed there; looked at only if a refusal was due
 */
record Outcome(Step step, List<String> rows, String error, List<String> files, List<String> metadata) {
    boolean failed() {
        return error != null;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(step.text());
        rows.forEach(row -> text.append("\n    ").append(row));
        files.forEach(folder -> text.append("\n    files: ").append(folder));
        metadata.forEach(object -> text.append("\n    changed: ").append(object));
        return failed() ? text + "\n    failed: " + error.replace("\n", "\n        ") : text.toString();
    }
}
