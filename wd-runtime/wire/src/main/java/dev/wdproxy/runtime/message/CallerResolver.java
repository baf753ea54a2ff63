package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.ProxyException;

/** Gives a caller the name by which rules and metastores know it. */
@FunctionalInterface
public interface CallerResolver {
    /** Throws if the caller's name cannot be used, or it may not act for the user whom it names. */
    Caller identify(Caller shown) throws ProxyException;
}
