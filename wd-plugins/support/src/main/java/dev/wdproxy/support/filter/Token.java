package dev.wdproxy.support.filter;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A token of a partition filter, in the grammars of Hive 2.3 to 4.
 *
 * @param text as it is written, with any quotes
 * @param offset the index of its first character in the filter
 */
public record Token(Kind kind, String text, int offset) {
    /** What a token is. */
    public enum Kind {
        /** A keyword or a key. */
        WORD,
        /** A key in back quotes. */
        QUOTED_NAME,
        STRING,
        /** A string without a closing quote. It runs to the end of the filter. */
        UNCLOSED_STRING,
        NUMBER,
        /** A date or a timestamp. */
        TIME,
        SYMBOL,
        /** A character that starts no token. */
        UNKNOWN
    }

    /**
     * Group 1 is for the first of {@link #UNQUOTED_KINDS}, and so on. Glue's keys may have hyphens, but {@code
     * and-1} is a keyword and a number, as in Hive. Every repetition is possessive, so a long token needs no stack.
     */
    private static final Pattern UNQUOTED =
            Pattern.compile("(\\d{4}-\\d\\d?-\\d\\d?(?: \\d\\d:\\d\\d:\\d\\d)?)|(-\\d++|\\d++(?![\\w-]))"
                    + "|((?i:between|and|or)(?=-\\d)|\\w[\\w-]*+)"
                    + "|((?:`[^`]*+`)++)|(<=>|<=|>=|<>|!=|==|[=<>(),])|((?s:.))");

    private static final List<Kind> UNQUOTED_KINDS =
            List.of(Kind.TIME, Kind.NUMBER, Kind.WORD, Kind.QUOTED_NAME, Kind.SYMBOL, Kind.UNKNOWN);

    /** Splits any text, in linear time. As in Hive, a backslash keeps the next character from ending a string. */
    public static List<Token> split(String filter) {
        return split(filter, true);
    }

    /**
     * The same, but a backslash is an ordinary character. That is what Spark and Hudi mean: they escape nothing, and choose
     * a quote that the value lacks.
     */
    public static List<Token> splitWithoutEscapes(String filter) {
        return split(filter, false);
    }

    private static List<Token> split(String filter, boolean hasEscapes) {
        List<Token> tokens = new ArrayList<>();
        Matcher unquoted = UNQUOTED.matcher(filter);
        int at = 0;
        while (at < filter.length()) {
            char first = filter.charAt(at);
            if (" \t\r\n".indexOf(first) >= 0) {
                at++;
                continue;
            }
            Token token = first == '"' || first == '\'' ? string(filter, at, hasEscapes) : unquoted(unquoted, at);
            tokens.add(token);
            at += token.text.length();
        }
        return tokens;
    }

    private static Token string(String filter, int start, boolean hasEscapes) {
        int at = start + 1;
        while (at < filter.length()) {
            if (filter.charAt(at) == filter.charAt(start)) {
                return new Token(Kind.STRING, filter.substring(start, at + 1), start);
            }
            at += hasEscapes && filter.charAt(at) == '\\' ? 2 : 1;
        }
        return new Token(Kind.UNCLOSED_STRING, filter.substring(start), start);
    }

    private static Token unquoted(Matcher matcher, int start) {
        // The last group matches any character.
        boolean unused = matcher.find(start);
        int group = 1;
        while (matcher.start(group) < 0) {
            group++;
        }
        return new Token(UNQUOTED_KINDS.get(group - 1), matcher.group(), start);
    }

    /** True if it is this keyword, in any case, or this symbol. */
    public boolean is(String word) {
        return text.equalsIgnoreCase(word);
    }

    /** True if it could be a key. */
    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** The text without its quotes. As in Hive, a string keeps its backslashes. */
    public String value() {
        return switch (kind) {
            case STRING -> text.substring(1, text.length() - 1);
            case QUOTED_NAME -> text.substring(1, text.length() - 1).replace("``", "`");
            default -> text;
        };
    }
}
