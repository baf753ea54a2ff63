package dev.wdproxy.testkit.contract;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one check has found, each as words that follow the plugin's name. Any thread may add to it. */
final class Findings {
    private static final int SHOWN = 25;

    private final Set<String> lines = new LinkedHashSet<>();
    private @Nullable Throwable firstCause;

    synchronized void add(String finding) {
        lines.add(finding);
    }

    synchronized void add(String finding, @Nullable Throwable cause) {
        add(finding);
        if (firstCause == null) {
            firstCause = cause;
        }
    }

    synchronized void failIfAny(Supplier<String> plugin) {
        if (!lines.isEmpty()) {
            String shown = lines.stream().limit(SHOWN).collect(Collectors.joining("\n  "));
            String rest = lines.size() > SHOWN ? "\n  and " + (lines.size() - SHOWN) + " more" : "";
            throw new AssertionError("plugin '" + plugin.get() + "'\n  " + shown + rest, firstCause);
        }
    }
}
