package dev.wdproxy.runtime.config;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** One value with its whole path, so that {@code a.b: 1} and {@code a: {b: 1}} are the same entry. */
final class Entry {
    final List<Key> path;
    final Value value;
    final Origin origin;
    boolean claimed;

    Entry(List<Key> path, Value value, Origin origin) {
        this.path = List.copyOf(path);
        this.value = value;
        this.origin = origin;
    }

    Location at() {
        return path.get(path.size() - 1).at();
    }

    /** The path from a depth on, as it was written. */
    String written(int depth) {
        return path.stream().skip(depth).map(Key::written).collect(Collectors.joining("."));
    }

    /** Where an entry came from. A later one outranks an earlier. */
    enum Origin {
        FILE,
        /** The JVM has many properties that are not wd's, so one that nobody asks for is no mistake. */
        SYSTEM_PROPERTY,
        COMMAND_LINE
    }

    /** One step of a path. */
    record Key(String written, String normal, Location at) {
        Key(String written, Location at) {
            this(written, normalize(written), at);
        }

        /** The steps of a dotted key. Spring's files may put a map's key in brackets, as in {@code level[a.b]}. */
        static List<String> steps(String key) {
            return List.of(key.replaceAll("\\.?\\[", ".")
                    .replace("]", "")
                    .replaceFirst("^\\.", "")
                    .split("\\.", -1));
        }

        /** The form in which kebab, camel and snake case are equal. */
        static String normalize(String key) {
            return key.strip().replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
        }
    }
}
