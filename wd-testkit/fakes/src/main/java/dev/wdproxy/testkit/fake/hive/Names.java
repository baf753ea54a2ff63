package dev.wdproxy.testkit.fake.hive;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hive's rules for names and patterns. */
final class Names {
    private Names() {}

    static String normal(@Nullable String name) {
        return name == null ? "" : name.trim().toLowerCase(Locale.ROOT);
    }

    /** Case is ignored, {@code |} separates alternatives, {@code *} is any run and {@code .} any one character. */
    static Predicate<String> pattern(@Nullable String pattern) {
        if (pattern == null) {
            return name -> true;
        }
        String regex =
                pattern.trim().replaceAll("[\\p{Punct}&&[^*.|]]", "\\\\$0").replace("*", ".*");
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).asMatchPredicate();
    }

    static List<String> matching(Collection<String> names, @Nullable String pattern) {
        return names.stream().filter(pattern(pattern)).toList();
    }

    /** A negative limit means none. */
    static <T> List<T> limit(Collection<T> items, long max) {
        return items.stream().limit(max < 0 ? Long.MAX_VALUE : max).toList();
    }

    static <T> List<T> orEmpty(@Nullable List<T> list) {
        return list == null ? List.of() : list;
    }
}
