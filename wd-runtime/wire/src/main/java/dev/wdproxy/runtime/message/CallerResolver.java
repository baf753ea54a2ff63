package dev.wdproxy.runtime.message;

import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.ProxyException;

/** Resolves a caller to the name by which rules and metastores know it. */
@FunctionalInterface
public interface CallerResolver {
    /** Returns the resolved caller. Throws if its name is unusable, or if it may not act for the user that it names. */
    Caller identify(Caller claimed) throws ProxyException;
}
