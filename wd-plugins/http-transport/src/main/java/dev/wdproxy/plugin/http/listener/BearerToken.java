package dev.wdproxy.plugin.http.listener;

import dev.wdproxy.plugin.http.jwt.TokenCheck;
import dev.wdproxy.plugin.http.wire.BadMessageException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.config.Secret;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** Takes the subject of a request's JWT. That outranks a client certificate, which may be a load balancer's. */
public final class BearerToken implements Identification {
    public static final String PREFIX = "Bearer ";

    private final TokenCheck check;
    private final boolean keepsTokens;
    private TokenCheck.@Nullable Accepted last;

    public BearerToken(TokenCheck check, boolean keepsTokens) {
        this.check = check;
        this.keepsTokens = keepsTokens;
    }

    @Override
    public Caller identify(HttpRequest request, Caller below) throws BadMessageException {
        int count = request.countHeaders(HttpHeaders.AUTHORIZATION);
        if (count > 1) {
            throw new BadMessageException(HttpStatus.SC_BAD_REQUEST, "it has several Authorization headers");
        }
        String value = count == 0
                ? ""
                : request.getFirstHeader(HttpHeaders.AUTHORIZATION).getValue();
        if (!value.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
            throw new BadMessageException(HttpStatus.SC_UNAUTHORIZED, "it sent no JWT as a bearer token");
        }
        last = check.accept(Secret.parse(value.substring(PREFIX.length()).strip()), last);
        return below.provenAs(last.user(), last.proof(keepsTokens));
    }

    @Override
    public String challenge() {
        return PREFIX.strip();
    }
}
