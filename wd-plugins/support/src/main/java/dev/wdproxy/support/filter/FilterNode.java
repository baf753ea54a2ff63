package dev.wdproxy.support.filter;

import java.util.List;

/** A parsed filter, or a part of one. IN and BETWEEN have become comparisons, and the key is always on the left. */
public sealed interface FilterNode {
    /** An AND or an OR of two or more parts. */
    record Junction(boolean isAnd, List<FilterNode> parts) implements FilterNode {}

    /**
     * A test of one key, which is spelt as in the filter.
     *
     * @param kind that of the constant: {@code STRING}, {@code NUMBER} or {@code TIME}
     * @param constant without its quotes
     */
    record Comparison(String key, Operator operator, Token.Kind kind, String constant) implements FilterNode {}

    /** How a key is compared with a constant. */
    enum Operator {
        EQUAL("="),
        NOT_EQUAL("<>"),
        LESS("<"),
        AT_MOST("<="),
        GREATER(">"),
        AT_LEAST(">="),
        LIKE("LIKE");

        private final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }

        /** Its spelling in SQL. */
        public String symbol() {
            return symbol;
        }

        /** Applies any operator but LIKE to the result of comparing a value with the constant. */
        public boolean accepts(int sign) {
            return switch (this) {
                case EQUAL -> sign == 0;
                case NOT_EQUAL -> sign != 0;
                case LESS -> sign < 0;
                case AT_MOST -> sign <= 0;
                case GREATER -> sign > 0;
                case AT_LEAST -> sign >= 0;
                case LIKE -> throw new IllegalStateException("LIKE needs a LikePattern");
            };
        }

        /** The operator that gives the same result when the two sides are swapped. */
        Operator mirrored() {
            return switch (this) {
                case LESS -> GREATER;
                case AT_MOST -> AT_LEAST;
                case GREATER -> LESS;
                case AT_LEAST -> AT_MOST;
                default -> this;
            };
        }
    }
}
