package dev.wdproxy.spi.naming;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One entry in a configured list of databases or tables: a name, or a Java regular expression that must match the whole
 * name. Case is ignored. It is immutable, and can be used as a configuration value. An invalid expression causes an
 * {@link IllegalArgumentException}.
 */
public final class NamePattern {
    private static final Pattern LITERAL = Pattern.compile("[^\\\\.*+?^$|()\\[\\]{}]+");

    private final Pattern pattern;

    private NamePattern(Pattern pattern) {
        this.pattern = pattern;
    }

    public static NamePattern parse(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("expected a name or a regular expression");
        }
        try {
            return new NamePattern(Pattern.compile(text.trim(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE));
        } catch (PatternSyntaxException e) {
            String hint = text.contains("*") ? " (write .* for any run of characters)" : "";
            throw new IllegalArgumentException("not a regular expression: " + e.getDescription() + hint, e);
        }
    }

    /**
     * A predicate that is true for the canonical names that any of the patterns matches. Plain names take one hash
     * look-up, however many there are. A regular expression is run only on names that contain its literal text.
     */
    public static Predicate<String> anyOf(Collection<NamePattern> patterns) {
        Set<String> literals =
                patterns.stream().flatMap(entry -> entry.literal().stream()).collect(Collectors.toSet());
        ExpressionIndex<Pattern> expressions = new ExpressionIndex<>(
                patterns.stream()
                        .filter(entry -> entry.literal().isEmpty())
                        .map(entry -> entry.pattern)
                        .toList(),
                Pattern::pattern);
        return name -> literals.contains(name)
                || expressions.anyCandidate(
                        name, expression -> expression.matcher(name).matches());
    }

    /**
     * The index of the pattern that makes {@link #anyOf} accept a name: the plain name equal to it, or else the first
     * expression that matches.
     */
    public static OptionalInt indexOf(List<NamePattern> patterns, String name) {
        IntStream plain = IntStream.range(0, patterns.size())
                .filter(i -> patterns.get(i).literal().equals(Optional.of(name)));
        IntStream any = IntStream.range(0, patterns.size())
                .filter(i -> patterns.get(i).literal().isEmpty()
                        && patterns.get(i).pattern.matcher(name).matches());
        return IntStream.concat(plain, any).findFirst();
    }

    /**
     * True if {@code wider} certainly matches every name that {@code narrower} does. Regular expressions are compared
     * by their text.
     */
    public static boolean covers(Collection<NamePattern> wider, Collection<NamePattern> narrower) {
        Set<String> texts = wider.stream().map(NamePattern::toString).collect(Collectors.toSet());
        Predicate<String> matches = anyOf(wider);
        return texts.contains(".*")
                || narrower.stream()
                        .allMatch(entry -> texts.contains(entry.toString())
                                || entry.literal().filter(matches).isPresent());
    }

    /** The canonical name, if this is a plain name and not a regular expression. */
    public Optional<String> literal() {
        return Optional.of(pattern.pattern()).filter(LITERAL.asMatchPredicate()).map(Names::canonical);
    }

    @Override
    public String toString() {
        return pattern.pattern();
    }
}
