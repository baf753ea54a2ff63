package dev.wdproxy.spi.http;

import java.util.List;
import java.util.Optional;

/**
 * Checks one kind of credential, such as a JWT or a client certificate. Plugins implement it, and register it with
 * {@link dev.wdproxy.spi.PluginContext#addAuthenticator}. Many threads call it at once, and it may block.
 *
 * <p>The {@code Authorization} header decides which authenticators see a request:
 *
 * <ul>
 *   <li>With that header, those that have a {@linkplain #challenges challenge} for its scheme are asked in turn, until
 *       one accepts or refuses it. If none does, the request is refused.
 *   <li>Without it, all those that have no challenge are asked. The request is refused if one of them refuses it, or if
 *       two of them prove different users.
 * </ul>
 */
@FunctionalInterface
public interface Authenticator {
    /**
     * Checks a request's credentials. An unchecked exception is logged, and refuses the request.
     *
     * @return empty if the request has no credential of this kind
     * @throws AuthenticationException if it has one that is wrong, or that cannot be checked now
     */
    Optional<Authenticated> authenticate(Credentials credentials) throws AuthenticationException;

    /**
     * The values of {@code WWW-Authenticate} that ask for this kind of credential, such as {@code Bearer realm="wd"}.
     * Each starts with a scheme. Empty, the default, if the credential is not in the {@code Authorization} header.
     */
    default List<String> challenges() {
        return List.of();
    }
}
