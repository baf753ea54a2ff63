package dev.wdproxy.plugin.compat.expression;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What stands for one of Hive's objects. Its values are the fields of its {@link Layout}, or a list's elements: each a
 * {@code Long}, {@code Boolean}, {@code String}, date, another of these, or null. It may hold itself, so it is no record.
 */
final class KryoObject {
    final Layout layout;
    final List<@Nullable Object> values = new ArrayList<>(0);

    KryoObject(Layout layout) {
        this.layout = layout;
    }

    <T> T get(String field, Class<T> type) throws UnreadableException {
        return cast(find(field), type);
    }

    long number(String field) throws UnreadableException {
        return get(field, Long.class);
    }

    @Nullable
    Object find(String field) throws UnreadableException {
        int index = layout.fields.indexOf(field);
        if (index < 0) {
            throw misplaced();
        }
        return values.get(index);
    }

    static <T> T cast(@Nullable Object value, Class<T> type) throws UnreadableException {
        if (!type.isInstance(value)) {
            throw misplaced();
        }
        return type.cast(value);
    }

    static UnreadableException misplaced() {
        return new UnreadableException("it holds an object where another kind belongs");
    }
}
