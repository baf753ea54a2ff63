package dev.wdproxy.spi.naming;

import java.util.Locale;

/** The one spelling of a name that rules see and metastores get. Safe on any thread. */
public final class Names {
    private Names() {}

    /** Trimmed and in lower case, as Hive stores it. */
    public static String canonical(String name) {
        return name.trim().toLowerCase(Locale.ROOT);
    }

    /** Whether a text is one name, with nothing that means something in a pattern, a marker or a qualified name. */
    public static boolean isPlain(String text) {
        return text.matches("[\\p{L}\\p{N}_/-]+");
    }

    /** Text of a client's or a metastore's, fit for one line of a log or a message: quoted, escaped and cut short. */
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
