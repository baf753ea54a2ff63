package dev.wdproxy.plugin.compat.expression;

/** An expression is damaged, too large, or of a kind that wd does not evaluate. The message says which. */
final class UnreadableException extends Exception {
    UnreadableException(String reason) {
        super(reason, null, false, false);
    }
}
