package dev.wdproxy.spi.config;

import dev.wdproxy.spi.naming.Names;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number of bytes, written {@code 512KB}, {@code 1GB} or bare; the units are powers of 1024. Immutable, and usable as a configuration value: other text is an {@link IllegalArgumentException}. */
public record Size(long bytes) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,6}) *([kmgt])(?:i?b)?|(\\d{1,18}) *b?");

    public static Size parse(String text) {
        Matcher parts = FORM.matcher(text.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new IllegalArgumentException("expected a size such as 512KB or 1GB, found " + Names.quoted(text));
        }
        return new Size(
                parts.group(3) != null
                        ? Long.parseLong(parts.group(3))
                        : Long.parseLong(parts.group(1)) << (10 * ("kmgt".indexOf(parts.group(2)) + 1)));
    }
}
