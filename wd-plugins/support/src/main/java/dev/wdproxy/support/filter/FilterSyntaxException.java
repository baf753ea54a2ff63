package dev.wdproxy.support.filter;

/** A filter cannot be parsed. The message says why, and is safe to log. */
public final class FilterSyntaxException extends Exception {
    FilterSyntaxException(String reason) {
        super(reason, null, false, false);
    }
}
