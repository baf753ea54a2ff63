package dev.wdproxy.plugin.pushdown.filter;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.spi.partition.PartitionKey;
import dev.wdproxy.support.filter.FilterNode;
import dev.wdproxy.support.filter.FilterNode.Comparison;
import dev.wdproxy.support.filter.FilterNode.Operator;
import dev.wdproxy.support.filter.FilterParser;
import dev.wdproxy.support.filter.FilterSyntaxException;
import dev.wdproxy.support.filter.LikePattern;
import dev.wdproxy.support.filter.Token;
import dev.wdproxy.support.filter.Token.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Turns a filter into a condition on one table's partitions. Each constant gets the type of its key. */
record ConditionBuilder(List<PartitionKey> keys, String defaultName, ClientGeneration client) {
    static final int MAX_DEPTH = 200;

    Condition build(String filter) throws InexactException {
        try {
            return condition(FilterParser.parse(Token.split(filter), MAX_DEPTH));
        } catch (FilterSyntaxException | CallRefusedException e) {
            throw new InexactException(String.valueOf(e.getMessage()));
        }
    }

    private Condition condition(FilterNode node) throws InexactException, CallRefusedException {
        if (node instanceof FilterNode.Junction junction) {
            List<Condition> parts = new ArrayList<>();
            for (FilterNode part : junction.parts()) {
                parts.add(condition(part));
            }
            return new Condition.Junction(junction.isAnd(), parts);
        }
        Comparison test = (Comparison) node;
        PartitionKey key = key(test.key());
        return switch (test.operator()) {
            case LIKE -> like(key, test);
            case EQUAL, NOT_EQUAL -> equality(key, test);
            default -> new Condition.Comparison(key, test.operator()::accepts, typed(key, test));
        };
    }

    private Condition like(PartitionKey key, Comparison test) throws InexactException, CallRefusedException {
        // Databases differ on whether a char's padding is part of it.
        if (test.kind() != Kind.STRING || !key.isText() || key.type() == PartitionKey.Type.CHAR) {
            throw incomparable(key, test);
        }
        return new Condition.Like(key, LikePattern.of(test.constant(), client));
    }

    private Condition equality(PartitionKey key, Comparison test) throws InexactException {
        boolean wanted = test.operator() == Operator.EQUAL;
        if (!key.isText() && test.kind() == Kind.STRING && test.constant().equals(defaultName)) {
            return new Condition.IsNull(key, wanted);
        }
        Condition.OneOf equality = Condition.OneOf.none(key, wanted);
        equality.constants().add(typed(key, test));
        return equality;
    }

    private PartitionKey key(String name) throws InexactException {
        for (PartitionKey key : keys) {
            if (key.name().equalsIgnoreCase(name)) {
                return key;
            }
        }
        throw new InexactException(Names.quoted(name) + " is no partition key");
    }

    /** Hive leaves open which side of {@code text > 5} is converted, so neither is here. */
    private static Object typed(PartitionKey key, Comparison test) throws InexactException {
        boolean isNumber = test.kind() == Kind.NUMBER;
        Object value = switch (key.type()) {
            case STRING, VARCHAR, CHAR -> isNumber ? null : key.convert(test.constant());
            case DATE, TIMESTAMP -> isNumber ? null : key.parse(test.constant());
            case INTEGER, DECIMAL -> isNumber ? number(test.constant()) : null;
            case BOOLEAN, OTHER -> null;
        };
        if (value == null) {
            throw incomparable(key, test);
        }
        return value;
    }

    private static BigDecimal number(String digits) throws InexactException {
        try {
            return BigDecimal.valueOf(Long.parseLong(digits));
        } catch (NumberFormatException e) {
            throw new InexactException(Names.quoted(digits) + " is unexpected: Hive's numbers have 64 bits");
        }
    }

    private static InexactException incomparable(PartitionKey key, Comparison test) {
        return new InexactException(
                "key " + Names.quoted(key.name()) + " cannot be compared with " + Names.quoted(test.constant()));
    }
}
