package dev.wdproxy.runtime.generation;

import static dev.wdproxy.spi.http.AuthenticationException.forbidden;
import static dev.wdproxy.spi.http.AuthenticationException.unauthorized;
import static dev.wdproxy.spi.http.AuthenticationException.unavailable;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.RateLimiter;
import dev.wdproxy.runtime.backend.ContextLoader;
import dev.wdproxy.runtime.chain.Link;
import dev.wdproxy.runtime.config.ApiTokens;
import dev.wdproxy.runtime.config.Problems;
import dev.wdproxy.runtime.identity.Users;
import dev.wdproxy.runtime.memory.OutOfMemory;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.http.Authenticated;
import dev.wdproxy.spi.http.Authentication;
import dev.wdproxy.spi.http.AuthenticationException;
import dev.wdproxy.spi.http.Authenticator;
import dev.wdproxy.spi.http.Credentials;
import dev.wdproxy.spi.naming.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The authenticators of one generation, combined by the rules that {@link Authenticator} states. */
final class Authenticators implements Authentication {
    private static final Logger LOG = LoggerFactory.getLogger(Authenticators.class);

    private final List<Registered> registered = new ArrayList<>();
    private final Set<String> neededBy = new TreeSet<>();
    private final RateLimiter logLines = RateLimiter.create(1);
    private final AtomicLong unlogged = new AtomicLong();
    private @Nullable Users users;

    private record Registered(Link.Owner owner, Authenticator code, List<String> challenges) {
        boolean handles(Credentials credentials) {
            return credentials.header("authorization").isEmpty()
                    ? challenges.isEmpty()
                    : challenges.stream()
                            .anyMatch(challenge -> credentials
                                    .authorization(challenge.split(" ", 2)[0])
                                    .isPresent());
        }
    }

    void add(Link.Owner owner, Authenticator authenticator) {
        registered.add(new Registered(owner, authenticator, List.copyOf(authenticator.challenges())));
    }

    /** Notes that a plugin serves only authenticated callers. */
    void neededBy(String plugin) {
        neededBy.add(plugin);
    }

    /** Runs after all plugins are configured. A reload may leave no authenticator, since revoking must always apply. */
    void complete(ApiTokens tokens, Users names, boolean isReload, Problems problems) {
        users = names;
        tokens.checkNames(
                user -> names.identify(Credentials.bearer("", Optional.empty()).provenAs(user, ApiTokens.PROOF)));
        if (!tokens.isEmpty()) {
            registered.add(
                    0, new Registered(new Link.Owner("wd", getClass().getClassLoader()), tokens, tokens.challenges()));
        }
        for (String plugin : registered.isEmpty() ? neededBy : Set.<String>of()) {
            String text = "plugin '" + plugin + "' serves only authenticated callers, and nothing authenticates them;"
                    + " set api-tokens, or turn on JWTs, client certificates or SPNEGO for HTTP";
            if (isReload) {
                LOG.warn("{}", text);
            } else {
                problems.add(text);
            }
        }
    }

    @Override
    public List<String> challenges() {
        return registered.stream()
                .flatMap(one -> one.challenges().stream())
                .distinct()
                .toList();
    }

    @Override
    public Authenticated authenticate(Credentials credentials) throws AuthenticationException {
        try {
            return prove(credentials);
        } catch (AuthenticationException e) {
            // Most clients first ask without credentials, in order to get the challenges.
            if (!credentials.header("authorization").isEmpty()
                    || !credentials.certificates().isEmpty()) {
                log(credentials, Names.quoted(String.valueOf(e.getMessage())), null);
            }
            // HTTP allows no 401 without a challenge.
            throw e.status() == 401 && challenges().isEmpty() ? forbidden(String.valueOf(e.getMessage())) : e;
        }
    }

    private Authenticated prove(Credentials credentials) throws AuthenticationException {
        int headers = credentials.header("authorization").size();
        if (headers > 1) {
            throw unauthorized("the request has several Authorization headers");
        }
        Authenticated found = null;
        for (Registered one : registered) {
            Authenticated next = one.handles(credentials) ? ask(one, credentials) : null;
            if (next != null && headers == 1) {
                return next;
            } else if (next != null
                    && found != null
                    && !next.caller().user().equals(found.caller().user())) {
                throw forbidden("the request has the credentials of two different users");
            }
            found = found == null ? next : found;
        }
        if (found == null) {
            throw unauthorized(headers == 0 ? "the request has no credentials" : "the credentials are not accepted");
        }
        return found;
    }

    private @Nullable Authenticated ask(Registered one, Credentials credentials) throws AuthenticationException {
        ContextLoader scope = new ContextLoader(one.owner().loader());
        try (scope) {
            Authenticated shown = one.code().authenticate(credentials).orElse(null);
            return shown == null
                    ? null
                    : new Authenticated(requireNonNull(users).identify(shown.caller()), shown.responseHeaders());
        } catch (ProxyException e) {
            throw forbidden(String.valueOf(e.getMessage()));
        } catch (RuntimeException | LinkageError e) {
            OutOfMemory.rethrowFrom(e);
            String reason = "plugin '" + one.owner().name() + "' failed to check the credentials";
            log(credentials, reason, e);
            throw unavailable(reason);
        }
    }

    private void log(Credentials credentials, String reason, @Nullable Throwable cause) {
        if (logLines.tryAcquire()) {
            long others = unlogged.getAndSet(0);
            LOG.warn(
                    "Refused {}: {}{}",
                    credentials,
                    reason,
                    others == 0 ? "" : " (and " + others + " unlogged refusals)",
                    cause);
        } else {
            unlogged.incrementAndGet();
        }
    }
}
