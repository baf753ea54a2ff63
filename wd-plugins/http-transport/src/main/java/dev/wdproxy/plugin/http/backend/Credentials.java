package dev.wdproxy.plugin.http.backend;

import com.nimbusds.jwt.JWTParser;
import dev.wdproxy.plugin.http.jwt.TokenCheck;
import dev.wdproxy.plugin.http.listener.BearerToken;
import dev.wdproxy.plugin.http.listener.ClaimedName;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.naming.Names;
import java.io.IOException;
import java.text.ParseException;
import org.apache.hc.core5.http.HttpHeaders;

/** What a metastore is shown for a caller. */
@FunctionalInterface
public interface Credentials {
    Shown of(Caller caller) throws CallRefusedException;

    /**
     * One header of each request.
     *
     * @param description stands for it in messages
     */
    record Shown(String description, String header, Value value) {}

    @FunctionalInterface
    interface Value {
        String get() throws IOException;
    }

    /** The caller's name, or wd's own for one that has none. */
    static Credentials names(String own) {
        return caller -> {
            String name = caller.user().orElse(own);
            // Anything else would end the header, or arrive as another user's name.
            if (!name.equals(name.strip()) || !name.matches("[\\x20-\\x7e\\xa1-\\xff]+")) {
                throw new CallRefusedException("the name " + Names.quoted(name) + " cannot be sent in an HTTP header");
            }
            return new Shown("the user " + Names.quoted(name), ClaimedName.HEADER, () -> name);
        };
    }

    /** What Hadoop makes of a token's subject by default. */
    private static String userOf(Secret token) throws CallRefusedException {
        try {
            return String.valueOf(
                            JWTParser.parse(token.reveal()).getJWTClaimsSet().getSubject())
                    .split("[/@]", -1)[0];
        } catch (ParseException e) {
            throw new CallRefusedException("the caller's JWT is malformed");
        }
    }

    /** Where callers' tokens are forwarded, a guard refuses nameless clients, so only wd's own calls get wd's token. */
    static Credentials tokens(OwnToken own, boolean forwards) {
        return caller -> {
            if (!forwards || caller.user().isEmpty()) {
                return new Shown("wd's own JWT", HttpHeaders.AUTHORIZATION, () -> BearerToken.PREFIX + own.current());
            }
            String user = Names.quoted(caller.user().get());
            Secret token = caller.proof()
                    .filter(proof -> proof.method().equals(TokenCheck.METHOD))
                    .flatMap(Caller.Proof::credential)
                    .orElseThrow(() -> new CallRefusedException(user + " has shown no JWT that could be forwarded"));
            if (!caller.user().get().equals(userOf(token))) {
                throw new CallRefusedException("the JWT of " + user
                        + " is not forwarded, since a metastore would read another name in its subject");
            }
            return new Shown(
                    "the JWT of " + user, HttpHeaders.AUTHORIZATION, () -> BearerToken.PREFIX + token.reveal());
        };
    }
}
