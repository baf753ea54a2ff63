package dev.wdproxy.runtime.config;

import dev.wdproxy.runtime.config.yaml.Entry;
import dev.wdproxy.spi.naming.Names;
import java.util.Comparator;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Reports the keys that neither the runtime nor a plugin has read, each with the nearest valid key. */
final class UnknownKeys {
    private UnknownKeys() {}

    static void report(Section section) {
        for (Entry entry : section.deeper()) {
            Entry.Key key = entry.path.get(section.depth);
            if (!entry.claimed && entry.isWritten() && !section.children.containsKey(key.normal())) {
                String where = section.path.isEmpty() ? "" : " in " + section.path;
                boolean isTooDeep = section.parent != null
                        && section.parent.children.containsKey(key.normal())
                        && !section.equals(section.parent.children.get(key.normal()));
                String hint = isTooDeep
                        ? "; it belongs one level up, so indent it less"
                        : nearest(section, key)
                                .map(valid -> "; the nearest valid key is '" + valid + "'")
                                .orElse("");
                section.configuration
                        .problems()
                        .add(key.at(), "unknown key " + Names.quoted(key.written()) + where + hint);
            }
        }
        for (Section child : section.children.values()) {
            // Only keys under this one were read, but it holds a value itself.
            if (child.entries.stream().anyMatch(entry -> entry.path.size() == child.depth && !entry.claimed)) {
                child.requireNoValue();
            }
            report(child);
        }
        section.items.values().forEach(UnknownKeys::report);
    }

    private static Optional<String> nearest(Section section, Entry.Key unknown) {
        LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
        return section.children.values().stream()
                .map(child -> child.path.substring(section.path.isEmpty() ? 0 : section.path.length() + 1))
                .min(Comparator.comparing(valid -> distance.apply(Entry.Key.normalize(valid), unknown.normal())));
    }
}
