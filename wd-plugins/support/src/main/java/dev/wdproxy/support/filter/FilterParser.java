package dev.wdproxy.support.filter;

import dev.wdproxy.spi.naming.Names;
import dev.wdproxy.support.filter.FilterNode.Comparison;
import dev.wdproxy.support.filter.FilterNode.Junction;
import dev.wdproxy.support.filter.FilterNode.Operator;
import dev.wdproxy.support.filter.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/** Parses the filters of Hive 2.3 to 4. It knows no table, so the caller checks keys and types. */
public final class FilterParser {
    private static final Token END = new Token(Kind.UNKNOWN, "", -1);

    private final List<Token> tokens;
    private final int maxDepth;
    private int position;

    private FilterParser(List<Token> tokens, int maxDepth) {
        this.tokens = tokens;
        this.maxDepth = maxDepth;
    }

    /** Parses the result of {@link Token#split}. Brackets may be nested up to {@code maxDepth} deep. */
    public static FilterNode parse(List<Token> tokens, int maxDepth) throws FilterSyntaxException {
        FilterParser parser = new FilterParser(tokens, maxDepth);
        FilterNode whole = parser.or(0);
        if (parser.position < tokens.size()) {
            throw unexpected(parser.next());
        }
        return whole;
    }

    private FilterNode or(int depth) throws FilterSyntaxException {
        if (depth > maxDepth) {
            throw new FilterSyntaxException("its brackets are more than " + maxDepth + " deep");
        }
        List<FilterNode> alternatives = new ArrayList<>();
        do {
            List<FilterNode> terms = new ArrayList<>();
            do {
                terms.add(term(depth));
            } while (accept("and"));
            alternatives.add(join(true, terms));
        } while (accept("or"));
        return join(false, alternatives);
    }

    private FilterNode term(int depth) throws FilterSyntaxException {
        if (!accept("(")) {
            if (peek(0).isName() && !isTypedConstantNext()) {
                return test(key());
            }
            Token constant = constant();
            Operator operator = operator();
            return comparison(key(), operator.mirrored(), constant);
        }
        if (peek(0).is("struct") && peek(1).is("(")) {
            return tuples();
        }
        // Hive puts the key of an IN between brackets.
        if (peek(0).isName() && peek(1).is(")")) {
            String key = key();
            expect(")");
            return test(key);
        }
        FilterNode inner = or(depth + 1);
        expect(")");
        return inner;
    }

    private FilterNode test(String key) throws FilterSyntaxException {
        if (accept("like")) {
            return comparison(key, Operator.LIKE, constant());
        }
        if (peek(0).kind() == Kind.SYMBOL) {
            return comparison(key, operator(), constant());
        }
        boolean not = accept("not");
        if (accept("between")) {
            FilterNode low = comparison(key, not ? Operator.LESS : Operator.AT_LEAST, constant());
            expect("and");
            return join(!not, List.of(low, comparison(key, not ? Operator.GREATER : Operator.AT_MOST, constant())));
        }
        expect("in", "(");
        List<FilterNode> items = new ArrayList<>();
        do {
            items.add(item(key, not));
        } while (accept(","));
        expect(")");
        return join(not, items);
    }

    /** Parses {@code (struct(a, b)) in (const struct(1, 2), ...)}, after its first bracket. */
    private FilterNode tuples() throws FilterSyntaxException {
        expect("struct", "(");
        List<String> keys = new ArrayList<>();
        do {
            keys.add(key());
        } while (accept(","));
        expect(")", ")");
        boolean not = accept("not");
        expect("in", "(");
        List<FilterNode> tuples = new ArrayList<>();
        do {
            accept("const");
            expect("struct");
            List<FilterNode> fields = new ArrayList<>();
            for (String key : keys) {
                expect(fields.isEmpty() ? "(" : ",");
                fields.add(item(key, not));
            }
            expect(")");
            tuples.add(join(!not, fields));
        } while (accept(","));
        expect(")");
        return join(not, tuples);
    }

    private FilterNode item(String key, boolean not) throws FilterSyntaxException {
        return comparison(key, not ? Operator.NOT_EQUAL : Operator.EQUAL, constant());
    }

    private String key() throws FilterSyntaxException {
        Token name = next();
        if (!name.isName()) {
            throw unexpected(name);
        }
        return name.value();
    }

    private Operator operator() throws FilterSyntaxException {
        Token symbol = next();
        return switch (symbol.text()) {
            case "=", "==" -> Operator.EQUAL;
            case "!=", "<>" -> Operator.NOT_EQUAL;
            case "<" -> Operator.LESS;
            case "<=" -> Operator.AT_MOST;
            case ">" -> Operator.GREATER;
            case ">=" -> Operator.AT_LEAST;
            default -> throw unexpected(symbol);
        };
    }

    private boolean isTypedConstantNext() {
        return (peek(0).is("date") || peek(0).is("timestamp")) && peek(1).kind() == Kind.STRING;
    }

    private Token constant() throws FilterSyntaxException {
        if (isTypedConstantNext()) {
            boolean isDate = next().is("date");
            Token string = next();
            if (string.text().contains(":") == isDate) {
                throw unexpected(string);
            }
            return new Token(Kind.TIME, string.value(), string.offset());
        }
        Token constant = next();
        return switch (constant.kind()) {
            case STRING, NUMBER, TIME -> constant;
            default -> throw unexpected(constant);
        };
    }

    private static FilterNode comparison(String key, Operator operator, Token constant) {
        return new Comparison(key, operator, constant.kind(), constant.value());
    }

    private static FilterNode join(boolean isAnd, List<FilterNode> parts) {
        return parts.size() == 1 ? parts.get(0) : new Junction(isAnd, parts);
    }

    private Token peek(int ahead) {
        return position + ahead < tokens.size() ? tokens.get(position + ahead) : END;
    }

    private Token next() {
        Token token = peek(0);
        position++;
        return token;
    }

    private boolean accept(String word) {
        boolean found = peek(0).is(word);
        if (found) {
            position++;
        }
        return found;
    }

    private void expect(String... words) throws FilterSyntaxException {
        for (String word : words) {
            if (!accept(word)) {
                throw unexpected(peek(0));
            }
        }
    }

    private static FilterSyntaxException unexpected(Token token) {
        if (token.equals(END)) {
            return new FilterSyntaxException("it ends too soon");
        }
        String what = token.kind() == Kind.UNCLOSED_STRING
                ? "a quote is not closed"
                : Names.quoted(token.text()) + " is unexpected";
        return new FilterSyntaxException(what + " at character " + (token.offset() + 1));
    }
}
