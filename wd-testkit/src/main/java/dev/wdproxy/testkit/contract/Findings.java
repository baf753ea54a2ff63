package dev.wdproxy.testkit.contract;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The faults that one check has found, each worded to follow the plugin's name. Any thread may add to it. */
final class Findings {
    private static final int SHOWN = 25;

    private final ContractCheck check;
    private final boolean isWaived;
    private final @Nullable String reason;
    private final Set<String> lines = new LinkedHashSet<>();
    private @Nullable Throwable firstCause;

    Findings(ContractCheck check, Map<ContractCheck, String> waivers) {
        this.check = check;
        isWaived = waivers.containsKey(check);
        reason = waivers.get(check);
    }

    boolean isWaived() {
        return isWaived;
    }

    synchronized void add(String finding) {
        lines.add(finding);
    }

    synchronized void add(String finding, @Nullable Throwable cause) {
        add(finding);
        if (firstCause == null) {
            firstCause = cause;
        }
    }

    synchronized @Nullable Throwable firstCause() {
        return firstCause;
    }

    /** Why the check fails, given its findings and its waiver. Empty if it passes. */
    synchronized Optional<String> failure() {
        if (!isWaived) {
            return lines.isEmpty() ? Optional.empty() : Optional.of(listing() + "\n" + howToWaive());
        }
        if (reason == null || reason.isBlank()) {
            return Optional.of("  needs a reason for waiving " + check + " in waivers()");
        }
        return lines.isEmpty()
                ? Optional.of("  passes the check " + check + ", so its waiver is needless; take it out of waivers()")
                : Optional.empty();
    }

    private String listing() {
        String shown = lines.stream().limit(SHOWN).collect(Collectors.joining("\n  ", "  ", ""));
        return lines.size() > SHOWN ? shown + "\n  and " + (lines.size() - SHOWN) + " more" : shown;
    }

    private String howToWaive() {
        return "If this is intended, waive the check: override waivers() to return Map.of(ContractCheck." + check
                + ", \"the reason\").";
    }
}
