package dev.wdproxy.plugin.http.jwt;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.crypto.factories.DefaultJWSVerifierFactory;
import com.nimbusds.jose.jwk.AsymmetricJWK;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.JWT;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.jwt.SignedJWT;
import dev.wdproxy.plugin.http.wire.BadMessageException;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.naming.Names;
import java.text.ParseException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** Decides whether a JWT proves a name. A reason quotes a token's claims only once its signature has held. */
public final class TokenCheck {
    public static final String METHOD = "jwt";

    private static final int MIN_RSA_BITS = 2048;

    private final JwtRules rules;
    private final List<KeySet> keySets;

    public record Accepted(Secret token, String user, Instant expiry, JWK key) {
        /** Unless tokens are kept for metastores, a user's calls share connections whichever token they came with. */
        public Caller.Proof proof(boolean keepsToken) {
            return new Caller.Proof(METHOD, keepsToken ? Optional.of(token) : Optional.empty());
        }
    }

    public TokenCheck(JwtRules rules, List<KeySet> keySets) {
        this.rules = rules;
        this.keySets = keySets;
    }

    /** The signature of the token that was accepted last is not checked again while its key is still published. */
    public Accepted accept(Secret token, @Nullable Accepted last) throws BadMessageException {
        Accepted accepted =
                last != null && last.token().equals(token) && keys().contains(last.key()) ? last : examine(token);
        if (!Instant.now().isBefore(accepted.expiry())) {
            throw refusal("for " + Names.quoted(accepted.user()) + " expired at " + accepted.expiry());
        }
        return accepted;
    }

    private Accepted examine(Secret token) throws BadMessageException {
        try {
            JWT parsed = JWTParser.parse(token.reveal());
            if (!(parsed instanceof SignedJWT signed)) {
                throw refusal("is not signed");
            }
            JWK key = signer(signed);
            JWTClaimsSet claims = signed.getJWTClaimsSet();
            String user = claims.getSubject();
            if (user == null || user.isBlank()) {
                throw refusal("has no subject");
            }
            if (!user.equals(user.strip()) || user.chars().anyMatch(Character::isISOControl)) {
                throw refusal("has a subject that is no user's name: " + Names.quoted(user));
            }
            requireClaims(claims, "for " + Names.quoted(user));
            return new Accepted(token, user, claims.getExpirationTime().toInstant(), key);
        } catch (ParseException | RuntimeException e) {
            throw refusal("is malformed");
        }
    }

    private void requireClaims(JWTClaimsSet claims, String whose) throws BadMessageException {
        if (claims.getExpirationTime() == null) {
            throw refusal(whose + " has no expiry");
        }
        Instant start = claims.getNotBeforeTime() == null
                ? Instant.EPOCH
                : claims.getNotBeforeTime().toInstant();
        if (start.isAfter(Instant.now().plus(rules.clockSkew()))) {
            throw refusal(whose + " is not valid before " + start);
        }
        if (!rules.issuers().isEmpty() && rules.issuers().stream().noneMatch(one -> one.equals(claims.getIssuer()))) {
            throw refusal(whose + " has no issuer among jwt.issuers");
        }
        if (!rules.takesAnyAudience() && rules.audiences().stream().noneMatch(claims.getAudience()::contains)) {
            throw refusal(whose + " has no audience among jwt.audiences");
        }
    }

    private JWK signer(SignedJWT token) throws BadMessageException {
        JWSAlgorithm algorithm = token.getHeader().getAlgorithm();
        if (!JWSAlgorithm.Family.RSA.contains(algorithm) && !JWSAlgorithm.Family.EC.contains(algorithm)) {
            throw refusal(
                    JWSAlgorithm.Family.HMAC_SHA.contains(algorithm)
                            ? "is signed with a shared secret (HMAC), not with RSA or ECDSA"
                            : "is signed with neither RSA nor ECDSA");
        }
        JWKMatcher matcher = JWKMatcher.forJWSHeader(token.getHeader());
        Optional<JWK> signer = find(token, matcher);
        if (signer.isEmpty()) {
            // The issuer may have a new key.
            keySets.stream().map(KeySet::refresh).toList().forEach(CompletableFuture::join);
            signer = find(token, matcher);
        }
        if (signer.isPresent()) {
            if (signer.get() instanceof RSAKey rsa && rsa.size() < MIN_RSA_BITS) {
                throw refusal("is signed with an RSA key of fewer than " + MIN_RSA_BITS + " bits");
            }
            return signer.get();
        }
        if (keys().isEmpty()) {
            throw new BadMessageException(
                    HttpStatus.SC_SERVICE_UNAVAILABLE, "its JWT cannot be checked, as wd has no keys from the JWKS");
        }
        throw refusal(
                keys().stream().anyMatch(matcher::matches)
                        ? "has a wrong signature"
                        : "is signed with a key that is not in the JWKS");
    }

    private Optional<JWK> find(SignedJWT token, JWKMatcher matcher) {
        return keys().stream()
                .filter(key -> matcher.matches(key) && verifies(key, token))
                .findFirst();
    }

    private static boolean verifies(JWK key, SignedJWT token) {
        try {
            return token.verify(new DefaultJWSVerifierFactory()
                    .createJWSVerifier(token.getHeader(), ((AsymmetricJWK) key).toPublicKey()));
        } catch (JOSEException unfitKey) {
            return false;
        }
    }

    private List<JWK> keys() {
        return keySets.stream().flatMap(set -> set.keys().stream()).toList();
    }

    private static BadMessageException refusal(String reason) {
        return new BadMessageException(HttpStatus.SC_UNAUTHORIZED, "its JWT " + reason);
    }
}
