package dev.wdproxy.runtime.http;

import com.google.common.util.concurrent.RateLimiter;
import dev.wdproxy.runtime.reload.Installer;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.http.Authenticated;
import dev.wdproxy.spi.http.Authentication;
import dev.wdproxy.spi.http.AuthenticationException;
import dev.wdproxy.spi.http.Credentials;
import dev.wdproxy.spi.http.HttpException;
import dev.wdproxy.spi.naming.Names;
import jakarta.inject.Inject;
import java.net.InetAddress;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the admin token, and authenticates users. A refusal is an {@link HttpException}. */
final class AccessCheck {
    private static final Logger LOG = LoggerFactory.getLogger(AccessCheck.class);
    private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS");

    private final Installer installer;
    private final RateLimiter logLines = RateLimiter.create(1);
    private final AtomicLong unlogged = new AtomicLong();

    @Inject
    AccessCheck(Installer installer) {
        this.installer = installer;
    }

    /** True if an admin token is configured and the request has a bearer token, right or wrong. */
    boolean claimsAdmin(HttpExchange exchange) {
        return installer.adminToken().isPresent() && bearerToken(exchange).isPresent();
    }

    /** Does not block. */
    void requireAdmin(HttpExchange exchange) throws HttpException {
        Optional<Secret> token = installer.adminToken();
        if (token.isEmpty()) {
            throw new HttpException(403, "this needs an admin-token in the server file, and none is configured");
        }
        if (bearerToken(exchange).filter(token.get()::matches).isEmpty()) {
            logRefusal(exchange);
            exchange.addHeader("WWW-Authenticate", "Bearer");
            throw new HttpException(401, "send the admin-token as 'Authorization: Bearer TOKEN'");
        }
    }

    /** At most a line a second, since anyone can cause one. */
    private void logRefusal(HttpExchange exchange) {
        if (!logLines.tryAcquire()) {
            unlogged.incrementAndGet();
            return;
        }
        long others = unlogged.getAndSet(0);
        LOG.warn(
                "Refused a request for {} from {}: no valid admin token{}",
                Names.quoted(exchange.rawPath()),
                exchange.address().map(InetAddress::getHostAddress).orElse("a closed connection"),
                others == 0 ? "" : " (and " + others + " unlogged refusals)");
    }

    private static Optional<String> bearerToken(HttpExchange exchange) {
        String[] words = exchange.header("authorization").orElse("").strip().split(" +", 2);
        return words.length == 2 && words[0].equalsIgnoreCase("Bearer") ? Optional.of(words[1]) : Optional.empty();
    }

    /** May block, since an authenticator may ask another server. */
    Authenticated requireUser(HttpExchange exchange, Authentication authentication) throws HttpException {
        if (!SAFE_METHODS.contains(exchange.method()) && isCrossSite(exchange)) {
            throw new HttpException(403, "a request from another site needs the header X-Requested-By");
        }
        try {
            return authentication.authenticate(
                    new Credentials(exchange.headers(), exchange.certificates(), exchange.address()));
        } catch (AuthenticationException e) {
            if (e.status() == 401) {
                authentication.challenges().forEach(challenge -> exchange.addHeader("WWW-Authenticate", challenge));
            }
            throw new HttpException(e.status(), String.valueOf(e.getMessage()));
        }
    }

    /**
     * A browser adds Basic, SPNEGO and certificate credentials even to another site's form. It also says where the
     * request came from, which other clients do not. Another site cannot add a header without a CORS preflight.
     */
    private static boolean isCrossSite(HttpExchange exchange) {
        if (exchange.header("x-requested-by").isPresent()) {
            return false;
        }
        Optional<String> site = exchange.header("sec-fetch-site");
        if (site.isPresent()) {
            return !site.get().equals("same-origin") && !site.get().equals("none");
        }
        // Browsers send Sec-Fetch-Site only over HTTPS and to localhost.
        String host = exchange.header("host").orElse("");
        return exchange.header("origin")
                .filter(origin -> !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host))
                .isPresent();
    }
}
