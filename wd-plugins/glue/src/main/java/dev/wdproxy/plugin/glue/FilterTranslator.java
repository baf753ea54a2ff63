package dev.wdproxy.plugin.glue;

import dev.wdproxy.support.filter.FilterNode;
import dev.wdproxy.support.filter.FilterParser;
import dev.wdproxy.support.filter.FilterSyntaxException;
import dev.wdproxy.support.filter.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.jspecify.annotations.Nullable;

/** Translates a partition filter in Hive's grammar. The expression for Glue is built anew, so none of its text passes through. */
final class FilterTranslator {
    private static final int DEEPEST = 64;

    private static final int LONGEST = 256 * 1024;

    /** What a name in the filter stands for. */
    interface Keys {
        FilterKey named(String name) throws MetaException;
    }

    private FilterTranslator() {}

    static Selection translate(Keys keys, @Nullable String filter) throws MetaException {
        if (filter == null || filter.isBlank()) {
            return Selection.ALL;
        }
        if (filter.length() > LONGEST) {
            throw refusal("it is longer than " + LONGEST + " characters");
        }
        return selection(parse(filter), keys);
    }

    /** It begins as Hive's does, by which partition-pushdown tells a refused filter from any other error. */
    static MetaException refusal(String reason) {
        return new MetaException("Error parsing partition filter; Glue cannot evaluate it: " + reason);
    }

    /** Engines quote a value without escaping it, so a backslash is part of the value, even at its end. */
    private static FilterNode parse(String filter) throws MetaException {
        try {
            return FilterParser.parse(Token.splitWithoutEscapes(filter), DEEPEST);
        } catch (FilterSyntaxException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
    }

    private static Selection selection(FilterNode node, Keys keys) throws MetaException {
        if (node instanceof FilterNode.Junction junction) {
            List<Selection> parts = new ArrayList<>();
            for (FilterNode part : junction.parts()) {
                parts.add(selection(part, keys));
            }
            return junction.isAnd() ? all(parts) : any(parts);
        }
        FilterNode.Comparison test = (FilterNode.Comparison) node;
        return keys.named(test.key()).select(test);
    }

    private static Selection all(List<Selection> parts) {
        return new Selection(
                joined(parts, " AND "),
                values -> parts.stream().allMatch(part -> part.test().test(values)),
                tests(parts));
    }

    private static Selection any(List<Selection> parts) {
        return new Selection(
                parts.stream().anyMatch(part -> part.expression().isEmpty()) ? "" : "(" + joined(parts, " OR ") + ")",
                values -> parts.stream().anyMatch(part -> part.test().test(values)),
                tests(parts));
    }

    private static int tests(List<Selection> parts) {
        return parts.stream().mapToInt(Selection::tests).sum();
    }

    private static String joined(List<Selection> parts, String operator) {
        return parts.stream()
                .map(Selection::expression)
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(operator));
    }
}
