package dev.wdproxy.plugin.glue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.support.filter.FilterNode.Comparison;
import dev.wdproxy.support.filter.FilterNode.Operator;
import dev.wdproxy.support.filter.LikePattern;
import dev.wdproxy.support.filter.Token;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** A partition key in a filter: its comparisons, for Glue and for wd. */
record FilterKey(String name, int index, Type type) {
    /** The value of a parameter that a table lacks, which passes no test. */
    static final String ABSENT = "\0";

    private static final Pattern INTEGER = Pattern.compile("[-+]?\\d{1,19}");

    private static final DateTimeFormatter DAY =
            DateTimeFormatter.ofPattern("uuuu-M-d").withResolverStyle(ResolverStyle.STRICT);

    enum Type {
        STRING,
        INTEGER,
        DATE
    }

    static FilterKey of(Table table, String written) throws MetaException {
        String name = ToGlue.lowerCase(written);
        int index = PartitionNames.indexOf(table, name);
        String type = ToGlue.lowerCase(table.getPartitionKeys().get(index).getType());
        return new FilterKey(
                name,
                index,
                switch (type) {
                    case "string" -> Type.STRING;
                    case "tinyint", "smallint", "int", "bigint", "long" -> Type.INTEGER;
                    case "date" -> Type.DATE;
                    default -> throw FilterTranslator.refusal("the key " + name + " is of type " + Names.quoted(type));
                });
    }

    Selection select(Comparison test) throws MetaException {
        Operator operator = test.operator();
        String text = test.constant();
        boolean quoted = test.kind() == Token.Kind.STRING;
        return operator == Operator.LIKE ? like(text, quoted) : compare(operator, text, quoted);
    }

    private Selection compare(Operator operator, String text, boolean quoted) throws MetaException {
        String head = name + " " + operator.symbol() + " ";
        boolean equal = operator == Operator.EQUAL;
        if (type == Type.STRING && text.equals(PartitionNames.DEFAULT) && (equal || operator == Operator.NOT_EQUAL)) {
            // An empty value is listed under that name too.
            return selection(
                    "(" + head + Selection.quote(text) + (equal ? " OR " : " AND ") + head + "'')",
                    values -> PartitionNames.isDefault(values.get(index)) == equal);
        }
        if (type == Type.STRING && quoted) {
            byte[] bytes = text.getBytes(UTF_8);
            return selection(
                    Selection.isQuotable(text) ? head + Selection.quote(text) : "",
                    values -> operator.accepts(
                            Arrays.compareUnsigned(values.get(index).getBytes(UTF_8), bytes)));
        }
        BigInteger number = type == Type.STRING || (type == Type.INTEGER && quoted) ? null : numberOf(text);
        if (number == null) {
            throw FilterTranslator.refusal("it compares the key " + name + " with " + Names.quoted(text));
        }
        String literal = type == Type.DATE
                ? Selection.quote(LocalDate.ofEpochDay(number.longValue()).toString())
                : number.toString();
        return selection(head + literal, values -> {
            BigInteger value = numberOf(values.get(index));
            return value != null && operator.accepts(value.compareTo(number));
        });
    }

    /** An integer, or a date's day. Null for the default partition, and whatever else is not of the key's type. */
    private @Nullable BigInteger numberOf(String text) {
        if (type == Type.INTEGER) {
            return INTEGER.matcher(text).matches() ? new BigInteger(text) : null;
        }
        try {
            return BigInteger.valueOf(LocalDate.parse(text, DAY).toEpochDay());
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    private Selection like(String text, boolean quoted) throws MetaException {
        if (type != Type.STRING || !quoted) {
            throw FilterTranslator.refusal("it has " + name + " LIKE " + Names.quoted(text));
        }
        LikePattern pattern = LikePattern.asReadBeforeHive4(text);
        // Glue only narrows the list, so all but letters and digits become a wildcard, whatever it would make of them.
        String wider = text.replaceAll("[^\\p{L}\\p{N}]+", "%");
        return selection(name + " LIKE " + Selection.quote(wider), values -> pattern.matches(values.get(index)));
    }

    private Selection selection(String expression, Predicate<List<String>> test) {
        return new Selection(
                Selection.isPlainKey(name) ? expression : "",
                values -> !values.get(index).equals(ABSENT) && test.test(values));
    }
}
