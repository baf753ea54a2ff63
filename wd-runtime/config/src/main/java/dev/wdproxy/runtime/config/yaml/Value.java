package dev.wdproxy.runtime.config.yaml;

import java.util.List;
import java.util.Map;

/** What a key holds. Scalars stay text, so {@code no} and {@code 007} mean what the key's type says they do. */
public sealed interface Value {
    /** A scalar. In a literal one, placeholders are left alone. */
    record Text(String text, boolean literal, Location at) implements Value {}

    record Items(List<Value> items) implements Value {}

    /** A mapping, with the entries under each of its keys. Outside a list, it is flattened into their paths. */
    record Keys(Map<String, List<Entry>> byKey, Location at) implements Value {
        public List<Entry> entries() {
            return byKey.values().stream().flatMap(List::stream).toList();
        }
    }

    /** A key with nothing after it, or with the word {@code null} or {@code ~} spelled out. */
    record Null(boolean isSpelledOut) implements Value {}

    /** An empty mapping. */
    record NoKeys() implements Value {}
}
