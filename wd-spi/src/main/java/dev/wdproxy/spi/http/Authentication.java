package dev.wdproxy.spi.http;

import java.util.List;

/**
 * The server's {@code api-tokens} and all plugins' {@link Authenticator authenticators}, combined. wd's HTTP server uses
 * it for handlers. A plugin needs it only for a port that it opens itself, or for a credential in a request's body.
 *
 * <p>The runtime implements it. It follows reloads, so a service may keep it. Any thread may use it once wd has started.
 */
public interface Authentication {
    /**
     * Finds out who sent a request. It may block. Refusals are logged, so you need not log them.
     *
     * @return an authenticated caller, under the name that rules and metastores see
     * @throws AuthenticationException if a credential is missing or wrong, or its user's name is refused
     */
    Authenticated authenticate(Credentials credentials) throws AuthenticationException;

    /** The values of {@code WWW-Authenticate} to send with status 401. */
    List<String> challenges();
}
