package dev.wdproxy.plugin.http.jwt;

import dev.wdproxy.plugin.http.wire.BadMessageException;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.http.Authenticated;
import dev.wdproxy.spi.http.AuthenticationException;
import dev.wdproxy.spi.http.Authenticator;
import dev.wdproxy.spi.http.Credentials;
import java.util.List;
import java.util.Optional;
import org.apache.hc.core5.http.HttpStatus;

/** Accepts JWTs on the HTTP ports, by the same rules as the Thrift port. */
public record JwtAuthenticator(TokenCheck check, boolean keepsTokens) implements Authenticator {
    @Override
    public List<String> challenges() {
        return List.of("Bearer realm=\"wd\"");
    }

    @Override
    public Optional<Authenticated> authenticate(Credentials credentials) throws AuthenticationException {
        // A signed JWT has three parts. Any other bearer token may be another authenticator's.
        Optional<String> token = credentials.authorization("Bearer").filter(text -> text.split("\\.", -1).length == 3);
        if (token.isEmpty()) {
            return Optional.empty();
        }
        try {
            TokenCheck.Accepted accepted = check.accept(Secret.parse(token.get()), null);
            return Optional.of(new Authenticated(credentials.provenAs(accepted.user(), accepted.proof(keepsTokens))));
        } catch (BadMessageException e) {
            String reason = "the client is refused: " + e.getMessage();
            throw e.status() == HttpStatus.SC_SERVICE_UNAVAILABLE
                    ? AuthenticationException.unavailable(reason)
                    : AuthenticationException.unauthorized(reason);
        }
    }
}
