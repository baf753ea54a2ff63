package dev.wdproxy.spi.config;

/**
 * One way in which an edit lets callers see or do more. Plugins make them for {@link Settings#compareEdits}. Immutable.
 *
 * @param text completes "the edit ...", as in {@code deletes the rule for 'sales'}; it must hold no secret
 * @param isDeletion whether a restriction is gone
 */
public record Loosening(String text, boolean isDeletion) {
    /** A restriction is gone. The edit applies only from a file that ends with {@code ...}. */
    public static Loosening deletion(String text) {
        return new Loosening(text, true);
    }

    /**
     * The edit allows more, or may. It applies at once if the operator has added text. It needs the line {@code ...} if the
     * file has only lost text, as when a key's line is deleted and its items join the list above.
     */
    public static Loosening grant(String text) {
        return new Loosening(text, false);
    }
}
