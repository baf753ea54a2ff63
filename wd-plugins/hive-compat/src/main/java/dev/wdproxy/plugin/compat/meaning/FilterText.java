package dev.wdproxy.plugin.compat.meaning;

import static dev.wdproxy.spi.operation.ClientGeneration.BEFORE_HIVE_4;
import static dev.wdproxy.spi.operation.ClientGeneration.HIVE_4;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.support.filter.LikePattern;
import dev.wdproxy.support.filter.Token;
import dev.wdproxy.support.filter.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rewrites the comparisons that a server would read otherwise than the client's own. For one call. */
final class FilterText {
    private static final Pattern UNPADDED_DATE = Pattern.compile("\\d{4}-(\\d-\\d\\d?|\\d\\d-\\d)");

    /** What is, or turns into, a wildcard when Hive 4 looks for a value in the partitions' names. */
    private static final Pattern WILD_IN_A_NAME = Pattern.compile("[_\"#%'*/:=?\\\\\\[\\]^{\\p{Cntrl}]");

    private final ClientGeneration client;
    private final ClientGeneration server;
    private final boolean mayMakeRanges;
    private boolean madeRanges;
    private boolean wider;

    FilterText(ClientGeneration client, Abilities server, boolean mayMakeRanges) {
        this.client = client;
        this.server = server.isMixed()
                ? ClientGeneration.UNKNOWN
                : server.version().isAtLeast(HiveVersion.V4_0_0) ? HIVE_4 : BEFORE_HIVE_4;
        this.mayMakeRanges = mayMakeRanges;
    }

    /** Whether an equality has become a range. */
    boolean madeRanges() {
        return madeRanges;
    }

    /** Whether a pattern now matches more than the client's. */
    boolean isWider() {
        return wider;
    }

    String rewrite(String filter) throws CallRefusedException {
        if (client == server && server != ClientGeneration.UNKNOWN) {
            return filter;
        }
        List<Token> given = Token.split(filter);
        if (given.stream().anyMatch(token -> token.kind() == Kind.UNCLOSED_STRING)) {
            // Every release rejects it.
            return filter;
        }
        List<Token> tokens = server == BEFORE_HIVE_4 ? inOlderSyntax(given) : given;
        List<String> rewritten = new ArrayList<>();
        boolean changed = !tokens.equals(given);
        int at = 0;
        while (at < tokens.size()) {
            String comparison =
                    at + 2 < tokens.size() ? comparison(tokens.get(at), tokens.get(at + 1), tokens.get(at + 2)) : null;
            rewritten.add(comparison == null ? tokens.get(at).text() : comparison);
            changed |= comparison != null;
            at += comparison == null ? 1 : 3;
        }
        return changed ? String.join(" ", rewritten) : filter;
    }

    /** Hive 4 added back quotes, {@code ==} and typed literals, which it reads as plain texts. */
    private static List<Token> inOlderSyntax(List<Token> tokens) {
        List<Token> older = new ArrayList<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            boolean isType = token.is("date") || token.is("timestamp");
            if (token.is("==")) {
                older.add(new Token(Kind.SYMBOL, "=", token.offset()));
            } else if (token.kind() == Kind.QUOTED_NAME && token.value().matches("[a-zA-Z]\\w*")) {
                older.add(new Token(Kind.WORD, token.value(), token.offset()));
            } else if (token.kind() == Kind.TIME && token.text().contains(":")) {
                older.add(new Token(Kind.STRING, '"' + token.text() + '"', token.offset()));
            } else if (!(isType && i + 1 < tokens.size() && tokens.get(i + 1).kind() == Kind.STRING)) {
                older.add(token);
            }
        }
        return older;
    }

    /** Null if these three are no comparison, or one that can stay. */
    private @Nullable String comparison(Token left, Token operator, Token right) throws CallRefusedException {
        if (operator.is("like")) {
            return left.isName() && right.kind() == Kind.STRING ? like(left.text(), right) : null;
        }
        Token key = left.isName() ? left : right;
        Token constant = left.isName() ? right : left;
        return switch (key.isName() ? operator.text() : "") {
            case "=" -> equal(key.text(), constant);
            case "!=", "<>" -> unequal(key.text(), constant);
            default -> null;
        };
    }

    private String like(String key, Token string) throws CallRefusedException {
        LikePattern pattern = LikePattern.of(string.value(), client);
        char quote = string.text().charAt(0);
        if (server != ClientGeneration.UNKNOWN) {
            return key + " like " + spelled(pattern, server == HIVE_4, quote);
        }
        // The spelling that the server does not read matches nothing more, unless it takes a character for a wildcard.
        wider |= pattern.hasLiteral("%_.");
        return "(" + key + " like " + spelled(pattern, false, quote) + " or " + key + " like "
                + spelled(pattern, true, quote) + ")";
    }

    private String spelled(LikePattern pattern, boolean forHive4, char quote) {
        LikePattern.Spelling spelling = pattern.spelling(forHive4, quote);
        wider |= !spelling.exact();
        return quote + spelling.text() + quote;
    }

    /** Hive 4 wants the constant's own text in a partition's name too, and so misses {@code month=01} for 1. */
    private @Nullable String equal(String key, Token constant) {
        boolean hasSpellings = constant.kind() == Kind.NUMBER
                || (constant.kind() == Kind.STRING
                        && UNPADDED_DATE.matcher(constant.value()).matches());
        if (!mayMakeRanges || !isOlderOnHive4() || !hasSpellings) {
            return null;
        }
        madeRanges = true;
        return key + " between " + constant.text() + " and " + constant.text();
    }

    /** Hive 4 also leaves out the names that are LIKE the constant, and so loses {@code eu-west} for {@code eu_west}. */
    private @Nullable String unequal(String key, Token constant) {
        // The default partition's name may be compared with a key of any type, but only for equality.
        boolean isWild = constant.kind() == Kind.STRING
                && !constant.value().startsWith("__")
                && WILD_IN_A_NAME.matcher(constant.value()).find();
        return isOlderOnHive4() && isWild ? key + " not between " + constant.text() + " and " + constant.text() : null;
    }

    private boolean isOlderOnHive4() {
        return client == BEFORE_HIVE_4 && server == HIVE_4;
    }
}
