package dev.wdproxy.distribution.conformance;

import dev.wdproxy.distribution.conformance.Script.Step;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One way in which an engine may fare differently through wd than on its own metastore.
 *
 * @param statements found in the script's lines that it concerns
 * @param text for a refusal, found in the error; else what is left out of both answers before they are compared
 */
record Difference(
        boolean isRefusal,
        Set<Engine> engines,
        Set<Store> owners,
        Role role,
        Pattern statements,
        Pattern text,
        String what,
        String why) {

    enum Role {
        EITHER(""),
        PRIMARY(", as the primary"),
        PREFIXED(", behind a prefix");

        final String words;

        Role(String words) {
            this.words = words;
        }
    }

    boolean concerns(Cell cell, Step step) {
        return engines.contains(cell.engine())
                && !cell.route().isDirect()
                && owners.contains(cell.route().owner())
                && (role == Role.EITHER
                        || (role == Role.PREFIXED) == cell.route().isPrefixed())
                // Data rows never differ.
                && (isRefusal || !step.isQuery())
                && statements.matcher(step.text()).find();
    }

    List<String> without(List<String> rows) {
        return rows.stream()
                .map(row -> text.matcher(row).replaceAll(""))
                // The separators around what was left out.
                .map(row -> row.replaceAll("^[ ,]+|[ ,)]+$|, ?(?=[]}])", ""))
                .filter(row -> !row.isEmpty())
                .toList();
    }

    /** Its line in docs/compatibility.md. */
    String row() {
        String on = owners.size() == Store.values().length
                ? "Any"
                : owners.stream().sorted().map(owner -> owner.title).collect(Collectors.joining(", "));
        return "| %s | %s%s | %s | %s | %s |"
                .formatted(
                        engines.stream().map(engine -> engine.title).sorted().collect(Collectors.joining(", ")),
                        on,
                        role.words,
                        what,
                        isRefusal ? "Refused" : "Cosmetic",
                        why);
    }

    /** Lets the table read as sentences. */
    static final class Builder {
        private final Set<Engine> engines;
        private Set<Store> owners;
        private Role role = Role.EITHER;
        private boolean isRefusal;
        private String statements;
        private String text;

        Builder(Set<Engine> engines) {
            this.engines = engines;
        }

        Builder on(Set<Store> stores) {
            owners = stores;
            return this;
        }

        Builder behindAPrefix() {
            role = Role.PREFIXED;
            return this;
        }

        Builder asThePrimary() {
            role = Role.PRIMARY;
            return this;
        }

        Builder refused(String these, String error) {
            isRefusal = true;
            return cosmetic(these, error);
        }

        Builder cosmetic(String these, String ignored) {
            statements = these;
            text = ignored;
            return this;
        }

        Difference as(String what, String why) {
            return new Difference(
                    isRefusal, engines, owners, role, Pattern.compile(statements), Pattern.compile(text), what, why);
        }
    }
}
