package dev.wdproxy.spi;

import org.jspecify.annotations.Nullable;

/** A metastore could not be reached, or did not answer. If a write may have been applied, the message says so. */
public final class MetastoreUnavailableException extends ProxyException {
    public MetastoreUnavailableException(Metastore metastore, String reason, @Nullable Throwable cause) {
        super("metastore '" + metastore.name() + "' is unavailable: " + reason, cause);
    }
}
