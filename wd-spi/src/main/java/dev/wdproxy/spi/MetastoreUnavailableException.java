package dev.wdproxy.spi;

import org.jspecify.annotations.Nullable;

/**
 * A metastore could not be reached, or did not answer. If a write may have been applied, the message says so. The
 * runtime throws it from {@link Chain#proceed}. A plugin that talks to a metastore itself may throw it too.
 */
public final class MetastoreUnavailableException extends ProxyException {
    /** The text that ends the message if the metastore received a write and did not confirm it. */
    public static final String OUTCOME_UNKNOWN = "; the outcome is unknown, so check before trying again";

    private final boolean outcomeUnknown;

    /**
     * Creates the exception for a call that changed nothing. However, a reason that ends with
     * {@link #OUTCOME_UNKNOWN} marks the outcome as unknown.
     */
    public MetastoreUnavailableException(Metastore metastore, String reason, @Nullable Throwable cause) {
        super(message(metastore, reason), cause);
        outcomeUnknown = reason.endsWith(OUTCOME_UNKNOWN);
    }

    /** Creates the exception. If a write may have been applied, {@link #OUTCOME_UNKNOWN} is added to the message. */
    public MetastoreUnavailableException(
            Metastore metastore, String reason, @Nullable Throwable cause, boolean outcomeUnknown) {
        super(message(metastore, outcomeUnknown ? reason + OUTCOME_UNKNOWN : reason), cause);
        this.outcomeUnknown = outcomeUnknown;
    }

    private static String message(Metastore metastore, String reason) {
        return "metastore '" + metastore.name() + "' is unavailable: " + reason;
    }

    /** True if the metastore may have applied a write, or may still apply it. */
    public boolean isOutcomeUnknown() {
        return outcomeUnknown;
    }
}
