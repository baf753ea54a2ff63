package dev.wdproxy.runtime.config;

import java.util.regex.Pattern;

/** Compares the paths of URLs by whole segments. */
public final class UrlPaths {
    private static final Pattern PREFIX = Pattern.compile("/|(/(?!\\.\\.?(/|$))[\\w.~-]+)+/?");

    private UrlPaths() {}

    /** Validates a handler's prefix, and removes its trailing slash. */
    public static String prefix(String text) {
        if (!PREFIX.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a path prefix such as /jobs, of ASCII letters, digits and -._~");
        }
        return text.length() > 1 && text.endsWith("/") ? text.substring(0, text.length() - 1) : text;
    }

    /** True if the path is the prefix itself, or lies below it. */
    public static boolean isUnder(String path, String prefix) {
        return prefix.equals("/") || path.equals(prefix) || path.startsWith(prefix + "/");
    }

    /** True if some path is under both prefixes. */
    public static boolean overlap(String one, String other) {
        return isUnder(one, other) || isUnder(other, one);
    }
}
