package dev.wdproxy.spi.http;

import dev.wdproxy.spi.Caller;
import java.util.Map;

/**
 * The result of a successful authentication. Immutable.
 *
 * @param caller who sent the request. It must have a proof
 * @param responseHeaders headers to add to the response, such as the one that proves wd's identity to a Kerberos client
 */
public record Authenticated(Caller caller, Map<String, String> responseHeaders) {
    public Authenticated {
        if (!caller.isAuthenticated()) {
            throw new IllegalArgumentException("the caller has no proof");
        }
        responseHeaders = Map.copyOf(responseHeaders);
    }

    /** A result that adds no header to the response. */
    public Authenticated(Caller caller) {
        this(caller, Map.of());
    }
}
