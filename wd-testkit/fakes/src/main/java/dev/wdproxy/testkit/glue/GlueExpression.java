package dev.wdproxy.testkit.glue;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tests a partition against the part of Glue's expressions that has comparisons, LIKE, AND, OR and brackets. */
final class GlueExpression {
    private static final Pattern TOKEN = Pattern.compile("'(?:[^']|'')*+'|<=|>=|<>|[\\w-]+|\\S");

    private final Deque<String> tokens = new ArrayDeque<>();
    private final JsonNode keys;
    private final JsonNode values;

    private GlueExpression(String text, JsonNode keys, JsonNode values) {
        TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group()));
        this.keys = keys;
        this.values = values;
    }

    static boolean matches(String text, JsonNode keys, JsonNode values) {
        GlueExpression expression = new GlueExpression(text, keys, values);
        boolean matches = text.isEmpty() || expression.or();
        if (!expression.tokens.isEmpty()) {
            throw GlueError.invalid("Unsupported expression");
        }
        return matches;
    }

    private boolean or() {
        boolean result = and();
        while (take("OR")) {
            result |= and();
        }
        return result;
    }

    private boolean and() {
        boolean result = test();
        while (take("AND")) {
            result &= test();
        }
        return result;
    }

    private boolean test() {
        if (take("(")) {
            boolean result = or();
            if (!take(")")) {
                throw GlueError.invalid("Unsupported expression");
            }
            return result;
        }
        String key = tokens.remove();
        String operator = tokens.remove();
        String literal = tokens.remove();
        String text = literal.startsWith("'")
                ? literal.substring(1, literal.length() - 1).replace("''", "'")
                : literal;
        int index = IntStream.range(0, keys.size())
                .filter(i -> keys.get(i).path("Name").asText().equals(key))
                .findFirst()
                .orElseThrow(() -> GlueError.invalid("Unknown column " + key));
        String value = values.get(index).asText();
        if (operator.equals("LIKE")) {
            return value.matches(
                    Stream.of(text.split("%", -1)).map(Pattern::quote).collect(Collectors.joining(".*")));
        }
        boolean numeric = keys.get(index).path("Type").asText().endsWith("int");
        if (numeric && !value.matches("-?\\d+")) {
            throw new GlueError(400, "InvalidStateException", "For input string: \"" + value + "\" is not an integer.");
        }
        int order = numeric ? Long.compare(Long.parseLong(value), Long.parseLong(text)) : value.compareTo(text);
        return operator.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
    }

    private boolean take(String token) {
        return token.equals(tokens.peek()) && tokens.remove(token);
    }
}
