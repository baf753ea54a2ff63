package dev.wdproxy.support.filter;

import static dev.wdproxy.spi.operation.ClientGeneration.BEFORE_HIVE_4;
import static dev.wdproxy.spi.operation.ClientGeneration.HIVE_4;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.ClientGeneration;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The right side of LIKE in a partition filter. Before Hive 4 its wildcards are {@code .*} and {@code .}, and
 * {@code \.} is a dot. From then on they are {@code %} and {@code _}, and a backslash escapes those and itself. Any
 * other character stands for itself. Immutable.
 */
public final class LikePattern {
    private static final int ANY_RUN = -1;
    private static final int ANY_ONE = -2;
    private static final String IGNORE_CASE = "(?i)";

    /** Code points and wildcards. */
    private final int[] elements;

    private LikePattern(int[] elements) {
        this.elements = elements;
    }

    /**
     * A pattern as a client of that generation means it.
     *
     * @throws CallRefusedException if it is not certain which generation's wildcards it has
     */
    public static LikePattern of(String text, ClientGeneration client) throws CallRefusedException {
        boolean hive4 = (client == ClientGeneration.UNKNOWN ? spelledBy(text) : client) == HIVE_4;
        // A program on Thrift's generated classes can call an older client's methods, and still mean Hive 4's
        // wildcards.
        boolean foreign = hive4
                ? spelledBy(text) == BEFORE_HIVE_4
                : spelledBy(text) == HIVE_4 || (text.contains("_") && !text.contains("."));
        if (foreign && client != ClientGeneration.UNKNOWN) {
            throw ambiguous(
                    text,
                    hive4
                            ? "the client is Hive 4's, whose wildcards are % and _"
                            : "the client calls as those before Hive 4 do, whose wildcards are .* and .");
        }
        if (client == ClientGeneration.UNKNOWN
                && spelledBy(text) == ClientGeneration.UNKNOWN
                && text.chars().anyMatch(c -> "%_.\\".indexOf(c) >= 0)) {
            throw ambiguous(text, "the client has not shown whether it is Hive 4's");
        }
        if (!hive4 && text.startsWith(IGNORE_CASE)) {
            throw ambiguous(text, "only the metastores before Hive 4 can ignore case");
        }
        return new LikePattern(parse(text.codePoints().toArray(), hive4));
    }

    /** A pattern as a server before Hive 4 reads it, whoever sent it. */
    public static LikePattern asReadBeforeHive4(String text) {
        return new LikePattern(parse(text.codePoints().toArray(), false));
    }

    /** The generation whose any-text wildcard the pattern has. Unknown if it has both or neither. */
    public static ClientGeneration spelledBy(String text) {
        boolean older = text.contains(".*");
        return older == text.contains("%") ? ClientGeneration.UNKNOWN : older ? BEFORE_HIVE_4 : HIVE_4;
    }

    private static CallRefusedException ambiguous(String text, String reason) {
        return new CallRefusedException("the pattern " + Names.quoted(text) + " has no single meaning: " + reason);
    }

    private static int[] parse(int[] text, boolean hive4) {
        IntStream.Builder elements = IntStream.builder();
        int at = 0;
        while (at < text.length) {
            int c = text[at++];
            int next = at < text.length ? text[at] : 0;
            if (c == '\\' && (hive4 ? "%_\\" : ".").indexOf(next) >= 0) {
                elements.add(text[at++]);
            } else if (!hive4 && c == '\\' && next == '\\') {
                elements.add(c).add(text[at++]);
            } else if (hive4) {
                elements.add(c == '%' ? ANY_RUN : c == '_' ? ANY_ONE : c);
            } else if (c == '.' && next == '*') {
                elements.add(ANY_RUN);
                at++;
            } else {
                elements.add(c == '.' ? ANY_ONE : c);
            }
        }
        return elements.build().toArray();
    }

    /** How many characters and wildcards it has. */
    public int length() {
        return elements.length;
    }

    /** True if it has one of these characters as a literal. */
    public boolean hasLiteral(String characters) {
        return Arrays.stream(elements).anyMatch(element -> element >= 0 && characters.indexOf(element) >= 0);
    }

    /**
     * The pattern in one generation's wildcards, to stand between quotes. What a server would not read as itself under
     * every database and setting becomes a wildcard, so no match is lost.
     */
    public Spelling spelling(boolean forHive4, char quote) {
        StringBuilder text = new StringBuilder();
        boolean exact = true;
        boolean afterAnyOne = false;
        for (int element : elements) {
            boolean unsafe = element == '\\'
                    || element == quote
                    || (!forHive4 && element == '*' && afterAnyOne)
                    || (!forHive4 && element == '(' && text.isEmpty());
            exact &= !unsafe;
            afterAnyOne = unsafe || element == ANY_ONE;
            if (afterAnyOne) {
                text.append(forHive4 ? "_" : ".");
            } else if (element == ANY_RUN) {
                text.append(forHive4 ? "%" : ".*");
            } else {
                text.append((forHive4 ? "%_" : ".").indexOf(element) >= 0 ? "\\" : "")
                        .appendCodePoint(element);
            }
        }
        return new Spelling(text.toString(), exact);
    }

    /** A pattern as text. Unless it is exact, it matches more than the original. */
    public record Spelling(String text, boolean exact) {}

    /** Matches a whole value. It backtracks only to the last wildcard, so it never takes exponential time. */
    public boolean matches(String value) {
        int[] text = value.codePoints().toArray();
        int element = 0;
        int at = 0;
        int run = -1;
        int runEnd = 0;
        while (at < text.length) {
            if (element < elements.length && elements[element] == ANY_RUN) {
                run = element++;
                runEnd = at;
            } else if (element < elements.length && (elements[element] == ANY_ONE || elements[element] == text[at])) {
                element++;
                at++;
            } else if (run >= 0) {
                element = run + 1;
                at = ++runEnd;
            } else {
                return false;
            }
        }
        while (element < elements.length && elements[element] == ANY_RUN) {
            element++;
        }
        return element == elements.length;
    }
}
