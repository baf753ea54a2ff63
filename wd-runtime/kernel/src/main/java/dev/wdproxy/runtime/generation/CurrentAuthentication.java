package dev.wdproxy.runtime.generation;

import dev.wdproxy.spi.http.Authenticated;
import dev.wdproxy.spi.http.Authentication;
import dev.wdproxy.spi.http.AuthenticationException;
import dev.wdproxy.spi.http.Credentials;
import java.util.List;
import org.apache.thrift.TException;

/** Authenticates with whichever generation is current, for code that outlives a reload. */
record CurrentAuthentication(Generations generations) implements Authentication {
    @Override
    public Authenticated authenticate(Credentials credentials) throws AuthenticationException {
        try {
            return generations.with(generation -> {
                try {
                    return generation.authentication().authenticate(credentials);
                } catch (AuthenticationException e) {
                    throw new TException(e);
                }
            });
        } catch (TException e) {
            throw e.getCause() instanceof AuthenticationException refusal
                    ? refusal
                    : AuthenticationException.unavailable("wd is not running");
        }
    }

    @Override
    public List<String> challenges() {
        return generations.peek().map(now -> now.authentication().challenges()).orElse(List.of());
    }
}
