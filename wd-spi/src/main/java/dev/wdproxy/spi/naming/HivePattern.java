package dev.wdproxy.spi.naming;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A pattern in the syntax of Hive's listings: {@code |} separates alternatives, {@code *} matches any run of
 * characters, and {@code .} matches any one character. Case is ignored. It is immutable, and any text is a valid
 * pattern.
 */
public record HivePattern(List<String> alternatives) {
    public static final HivePattern ALL = new HivePattern(List.of("*"));

    public HivePattern {
        alternatives = alternatives.contains("*") ? List.of("*") : List.copyOf(new LinkedHashSet<>(alternatives));
    }

    public static HivePattern parse(String pattern) {
        return new HivePattern(Arrays.asList(Names.canonical(pattern).split("\\|", -1)));
    }

    /** True if a canonical name matches. */
    public boolean matches(String name) {
        return equals(ALL)
                || alternatives.stream()
                        .anyMatch(alternative -> positionsAfter(alternative, name)[alternative.length()]);
    }

    /**
     * The pattern that the rest of a name must match, given that the name starts with a prefix. For example,
     * {@code eu_s*} after {@code eu_} is {@code s*}. It is empty if no name with that prefix can match.
     */
    public Optional<HivePattern> after(String prefix) {
        Set<String> rests = new LinkedHashSet<>();
        for (String alternative : alternatives) {
            boolean[] reached = positionsAfter(alternative, prefix);
            // A star that has been reached can stand for all that earlier positions could still match.
            for (int at = alternative.length() - 1; at >= 0; at--) {
                if (reached[at]) {
                    boolean afterStar = at > 0 && reached[at - 1] && alternative.charAt(at - 1) == '*';
                    if (!afterStar || alternative.charAt(at) == '*') {
                        rests.add(alternative.substring(at));
                    }
                    if (alternative.charAt(at) == '*') {
                        break;
                    }
                }
            }
        }
        return rests.isEmpty() ? Optional.empty() : Optional.of(new HivePattern(List.copyOf(rests)));
    }

    /** The positions in an alternative that a text can reach. This never backtracks, so no pattern is slow. */
    private static boolean[] positionsAfter(String alternative, String text) {
        boolean[] reached = new boolean[alternative.length() + 1];
        reached[0] = true;
        passStars(alternative, reached);
        for (int i = 0; i < text.length(); i++) {
            for (int at = alternative.length(); at >= 0; at--) {
                boolean stays = reached[at] && at < alternative.length() && alternative.charAt(at) == '*';
                char before = at > 0 && reached[at - 1] ? alternative.charAt(at - 1) : '*';
                reached[at] = stays || (before != '*' && (before == '.' || before == text.charAt(i)));
            }
            passStars(alternative, reached);
        }
        return reached;
    }

    private static void passStars(String alternative, boolean[] reached) {
        for (int at = 0; at < alternative.length(); at++) {
            reached[at + 1] |= reached[at] && alternative.charAt(at) == '*';
        }
    }

    @Override
    public String toString() {
        return String.join("|", alternatives);
    }
}
