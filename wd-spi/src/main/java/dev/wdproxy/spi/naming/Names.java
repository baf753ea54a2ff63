package dev.wdproxy.spi.naming;

import java.util.Locale;

/** Normalises, validates and quotes names. Its methods are safe to use on any thread. */
public final class Names {
    private Names() {}

    /**
     * The canonical form of a name: trimmed and in lower case, as Hive stores it. Rules see this form, and metastores
     * receive it.
     */
    public static String canonical(String name) {
        return name.trim().toLowerCase(Locale.ROOT);
    }

    /**
     * True if a text is a single name, with no character that is special in a pattern, {@code @catalog#database} or
     * {@code database.table}.
     */
    public static boolean isPlain(String text) {
        return text.matches("[\\p{L}\\p{N}_/-]+");
    }

    /**
     * Makes text from a client or a metastore safe for one line of a log or a message: it is quoted, escaped and
     * truncated.
     */
    public static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("'");
        text.codePoints().limit(256).forEach(c -> {
            if (Character.isISOControl(c) || c == 0x2028 || c == 0x2029) {
                quoted.append(String.format("\\u%04x", c));
            } else {
                quoted.appendCodePoint(c);
            }
        });
        return quoted.append(text.codePointCount(0, text.length()) > 256 ? "...'" : "'")
                .toString();
    }
}
