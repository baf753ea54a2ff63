package dev.wdproxy.spi;

import org.jspecify.annotations.Nullable;

/**
 * A metastore could not be reached, or did not answer. If a write may have been applied, the message says so. The
 * runtime throws it from {@link Chain#proceed}, and so may a plugin that reaches a metastore by itself.
 */
public final class MetastoreUnavailableException extends ProxyException {
    /** What ends the reason if the metastore got a write. */
    public static final String OUTCOME_UNKNOWN = "; the outcome is unknown, so check before trying again";

    private final boolean outcomeUnknown;

    public MetastoreUnavailableException(Metastore metastore, String reason, @Nullable Throwable cause) {
        super("metastore '" + metastore.name() + "' is unavailable: " + reason, cause);
        outcomeUnknown = reason.endsWith(OUTCOME_UNKNOWN);
    }

    /** Whether the metastore may have applied a write, or may yet. */
    public boolean isOutcomeUnknown() {
        return outcomeUnknown;
    }
}
