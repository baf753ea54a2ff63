package dev.wdproxy.runtime.config;

import java.util.List;

/** What a key holds. Scalars stay text, so {@code no} and {@code 007} mean what the key's type says they do. */
sealed interface Value {
    /** A scalar. In a literal one, placeholders are left alone. */
    record Text(String text, boolean literal, Location at) implements Value {}

    record Items(List<Value> items) implements Value {}

    /** A mapping within a list. Other mappings are flattened into their entries' paths. */
    record Keys(List<Entry> entries, Location at) implements Value {}

    /** A key with nothing after it, or with the word {@code null} or {@code ~} spelled out. */
    record Null(boolean isSpelledOut) implements Value {}

    /** {@code {}}. */
    record NoKeys() implements Value {}
}
