package dev.wdproxy.testkit.fake.hive;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Hive's filter language: comparisons, {@code like}, {@code between} and {@code in}, joined by and, or and brackets. */
final class Filter<T> {
    /** What a name in a filter stands for. */
    private record Key<T>(Function<T, @Nullable String> value, boolean numeric) {}

    private interface Keys<T> {
        Key<T> named(String name) throws MetaException;
    }

    private static final Pattern TOKEN =
            Pattern.compile("\\G\\s*(\"[^\"]*\"|'[^']*'|`[^`]*`|<=|>=|<>|!=|[=<>(),]|-?[\\w.-]+)");
    private static final Set<String> INTEGRAL = Set.of("tinyint", "smallint", "int", "bigint");
    private static final String PARAMETER = "hive_filter_field_params__";

    private final String text;
    private final boolean sqlWildcards;
    private final Keys<T> keys;
    private final Deque<String> tokens = new ArrayDeque<>();

    /** {@code like} takes SQL's wildcards in Hive 4, and a regular expression before. */
    private Filter(String text, boolean sqlWildcards, Keys<T> keys) {
        this.sqlWildcards = sqlWildcards;
        this.text = text;
        this.keys = keys;
    }

    static Predicate<Partition> forPartitions(Table table, @Nullable String text, boolean sqlWildcards)
            throws MetaException {
        List<FieldSchema> columns = table.getPartitionKeys();
        return new Filter<Partition>(requireNonNullElse(text, ""), sqlWildcards, name -> {
                    int index =
                            columns.stream().map(FieldSchema::getName).toList().indexOf(Names.normal(name));
                    if (index < 0) {
                        throw new MetaException(name + " is not a partitioning key for the table");
                    }
                    return new Key<>(
                            partition -> partition.getValues().get(index),
                            INTEGRAL.contains(columns.get(index).getType()));
                })
                .parse();
    }

    static Predicate<Table> forTables(String text, boolean sqlWildcards) throws MetaException {
        return new Filter<Table>(text, sqlWildcards, name -> {
                    if (name.startsWith(PARAMETER)) {
                        return new Key<>(table -> table.getParameters().get(name.substring(PARAMETER.length())), false);
                    }
                    return switch (name) {
                        case "hive_filter_field_owner__" -> new Key<>(Table::getOwner, false);
                        case "hive_filter_field_last_access__" ->
                            new Key<>(table -> String.valueOf(table.getLastAccessTime()), true);
                        default -> throw new MetaException("Invalid key name in filter: " + name);
                    };
                })
                .parse();
    }

    private Predicate<T> parse() throws MetaException {
        Matcher matcher = TOKEN.matcher(text);
        int end = 0;
        while (matcher.find()) {
            tokens.add(matcher.group(1));
            end = matcher.end();
        }
        Predicate<T> whole = tokens.isEmpty() ? item -> true : disjunction();
        if (!tokens.isEmpty() || !text.substring(end).isBlank()) {
            throw malformed();
        }
        return whole;
    }

    private Predicate<T> disjunction() throws MetaException {
        Predicate<T> result = conjunction();
        while (accept("or")) {
            result = result.or(conjunction());
        }
        return result;
    }

    private Predicate<T> conjunction() throws MetaException {
        Predicate<T> result = condition();
        while (accept("and")) {
            result = result.and(condition());
        }
        return result;
    }

    private Predicate<T> condition() throws MetaException {
        if (accept("(")) {
            if (tokens.stream().skip(1).findFirst().filter(")"::equals).isPresent()) {
                Key<T> key = keys.named(unquote(next()));
                expect(")");
                return accept("not") ? membership(key).negate() : membership(key);
            }
            Predicate<T> inner = disjunction();
            expect(")");
            return inner;
        }
        String first = next();
        if (first.matches("[\"'].*|-?\\d[\\d-]*")) {
            String mirrored = next();
            if (!mirrored.equals("<>")) {
                mirrored = mirrored.contains("<") ? mirrored.replace('<', '>') : mirrored.replace('>', '<');
            }
            return comparison(keys.named(unquote(next())), mirrored, first);
        }
        Key<T> key = keys.named(unquote(first));
        return accept("not") ? test(key).negate() : test(key);
    }

    /** Hive's grammar wants the key in brackets: {@code (day) in ('a', 'b')}. */
    private Predicate<T> membership(Key<T> key) throws MetaException {
        expect("in");
        expect("(");
        Predicate<T> any = comparison(key, "=", next());
        while (accept(",")) {
            any = any.or(comparison(key, "=", next()));
        }
        expect(")");
        return any;
    }

    private Predicate<T> test(Key<T> key) throws MetaException {
        if (accept("between")) {
            Predicate<T> from = comparison(key, ">=", next());
            expect("and");
            return from.and(comparison(key, "<=", next()));
        }

        if (accept("like")) {
            String pattern = unquote(next());
            if (sqlWildcards) {
                pattern = Pattern.compile("\\\\[%_\\\\]|\\p{Punct}")
                        .matcher(pattern)
                        .replaceAll(found -> switch (found.group()) {
                            case "%" -> ".*";
                            case "_" -> ".";
                            default ->
                                Matcher.quoteReplacement(
                                        found.group().length() == 1 ? "\\" + found.group() : found.group());
                        });
            }
            return having(key, Pattern.compile(pattern).asMatchPredicate());
        }
        return comparison(key, next(), next());
    }

    private Predicate<T> comparison(Key<T> key, String operator, String token) throws MetaException {
        IntPredicate holds = switch (operator) {
            case "=" -> order -> order == 0;
            case "<>", "!=" -> order -> order != 0;
            case "<" -> order -> order < 0;
            case "<=" -> order -> order <= 0;
            case ">" -> order -> order > 0;
            case ">=" -> order -> order >= 0;
            default -> throw malformed();
        };
        String literal = unquote(token);
        if (key.numeric() != token.matches("-?\\d+")) {
            throw new MetaException(
                    "Filtering is supported only on partition keys of type string, or integral types compared with numbers");
        }
        if (!key.numeric()) {
            return having(key, value -> holds.test(value.compareTo(literal)));
        }

        return having(
                key,
                value -> value.matches("-?\\d+")
                        && holds.test(new BigDecimal(value).compareTo(new BigDecimal(literal))));
    }

    private Predicate<T> having(Key<T> key, Predicate<String> test) {
        return item -> Optional.ofNullable(key.value().apply(item)).filter(test).isPresent();
    }

    private static String unquote(String token) {
        return "\"'`".indexOf(token.charAt(0)) >= 0 ? token.substring(1, token.length() - 1) : token;
    }

    private boolean accept(String word) {
        boolean found = word.equalsIgnoreCase(tokens.peek());
        if (found) {
            tokens.remove();
        }
        return found;
    }

    private void expect(String word) throws MetaException {
        if (!accept(word)) {
            throw malformed();
        }
    }

    private String next() throws MetaException {
        if (tokens.isEmpty()) {
            throw malformed();
        }
        return tokens.remove();
    }

    private MetaException malformed() {
        return new MetaException("Error parsing partition filter : " + text);
    }
}
