package dev.wdproxy.runtime.config.yaml;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One value with its whole path, so that {@code a.b: 1} and {@code a: {b: 1}} are the same entry. */
public final class Entry {
    public final List<Key> path;
    public final Value value;
    public final Origin origin;

    /** Whether the runtime or a plugin has read it. One that nobody has is an unknown key. */
    public boolean claimed;

    public Entry(List<Key> path, Value value, Origin origin) {
        this.path = List.copyOf(path);
        this.value = value;
        this.origin = origin;
    }

    /** The entries that a key, which may be dotted, and its value come to. */
    public static List<Entry> of(String key, Location at, Value value, Origin origin) {
        List<Key> path = Key.steps(key).stream().map(step -> new Key(step, at)).toList();
        if (!(value instanceof Value.Keys keys)) {
            return List.of(new Entry(path, value, origin));
        }
        return keys.entries().stream()
                .map(inner -> new Entry(
                        Stream.concat(path.stream(), inner.path.stream()).toList(), inner.value, origin))
                .toList();
    }

    /** False for a system property: the JVM has many that are not wd's, so one that nobody reads is no mistake. */
    public boolean isWritten() {
        return origin != Origin.SYSTEM_PROPERTY;
    }

    public Location at() {
        return path.get(path.size() - 1).at();
    }

    /** The path from a depth on, as it was written. */
    public String written(int depth) {
        return path.stream().skip(depth).map(Key::written).collect(Collectors.joining("."));
    }

    /** Where an entry came from. A later one outranks an earlier. */
    public enum Origin {
        FILE,
        SYSTEM_PROPERTY,
        COMMAND_LINE
    }

    /** One step of a path. */
    public record Key(String written, String normal, Location at) {
        Key(String written, Location at) {
            this(written, normalize(written), at);
        }

        /** The steps of a dotted key. Spring's files may put a map's key in brackets, as in {@code level[a.b]}. */
        static List<String> steps(String key) {
            String dotted = key.replace(".[", "[").replace('[', '.').replace("]", "");
            return List.of(dotted.substring(dotted.startsWith(".") ? 1 : 0).split("\\.", -1));
        }

        /** The form in which kebab, camel and snake case are equal. */
        public static String normalize(String key) {
            return key.strip().replace("-", "").replace("_", "").toLowerCase(Locale.ROOT);
        }
    }
}
