package dev.wdproxy.spi;

import org.jspecify.annotations.Nullable;

/**
 * A metastore could not be reached, or did not answer. If a write may have been applied, the message says so. The
 * runtime throws it from {@link Chain#proceed}, and so may a plugin that reaches a metastore by itself.
 */
public final class MetastoreUnavailableException extends ProxyException {
    public MetastoreUnavailableException(Metastore metastore, String reason, @Nullable Throwable cause) {
        super("metastore '" + metastore.name() + "' is unavailable: " + reason, cause);
    }
}
