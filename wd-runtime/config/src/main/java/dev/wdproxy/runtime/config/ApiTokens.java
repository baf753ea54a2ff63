package dev.wdproxy.runtime.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.UserCheck;
import dev.wdproxy.spi.config.Loosening;
import dev.wdproxy.spi.config.Secret;
import dev.wdproxy.spi.http.Authenticated;
import dev.wdproxy.spi.http.AuthenticationException;
import dev.wdproxy.spi.http.Authenticator;
import dev.wdproxy.spi.http.Credentials;
import dev.wdproxy.spi.naming.Names;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The server key {@code api-tokens}: static tokens, each of which authenticates one user. */
public final class ApiTokens implements Authenticator {
    /** Without the token itself, so that it reaches no plugin and no metastore. */
    public static final Caller.Proof PROOF = new Caller.Proof("api-token");

    private static final String KEY = "api-tokens";
    private static final int MIN_LENGTH = 16;
    private static final int MIN_DIFFERENT_CHARACTERS = 5;

    /** The server file. */
    public record Keys(List<Item> apiTokens) {}

    /** One item of the list. A user may have several, so that a token can be replaced without a gap. */
    public record Item(String user, Secret token) {}

    private final Map<Item, Section> items = new LinkedHashMap<>();

    /** Reads the key, and reports each mistake at its line. No message quotes a value, since any may be a token. */
    public ApiTokens(Section root, Optional<Secret> adminToken) {
        Keys unused = root.read(Keys.class); // Declares the key. Items are read one by one to keep their lines.
        for (Section section : root.child(KEY).sections()) {
            try {
                Item item = section.read(Item.class);
                mistakeIn(item.token(), adminToken).ifPresent(reason -> section.reject("token", reason));
                items.put(item, section);
            } catch (Section.Unreadable alreadyReported) {
                section.discard();
            }
            // The usual report would quote the key, and "token:abc" without a blank is one.
            if (section.entries.stream().anyMatch(entry -> !entry.claimed)) {
                section.rejectAll("may have only the keys user and token");
            }
        }
        root.compareEdits(KEY, List.copyOf(items.keySet()), ApiTokens::added);
        root.compareEdits("admin-token", adminToken, ApiTokens::changed);
    }

    private Optional<String> mistakeIn(Secret token, Optional<Secret> adminToken) {
        String text = token.reveal();
        if (adminToken.filter(token::equals).isPresent()) {
            return Optional.of("must differ from admin-token");
        } else if (!text.matches("[!-~]+")) {
            return Optional.of("may have only ASCII letters, digits and punctuation, and no blank");
        } else if (text.length() < MIN_LENGTH
                || text.chars().distinct().count() < MIN_DIFFERENT_CHARACTERS
                || (text + text).indexOf(text, 1) < text.length()) {
            return Optional.of("is too easy to guess; use at least " + MIN_LENGTH
                    + " random characters, such as the output of 'openssl rand -hex 32'");
        }
        return find(text).map(items::get).map(first -> "repeats the token at " + first.locate("token"));
    }

    /** A file that has lost text can pair a token with another user, or with the start of a user's name. */
    private static List<Loosening> added(List<Item> before, List<Item> after) {
        return before.containsAll(after) ? List.of() : List.of(Loosening.grant("adds or changes a token in " + KEY));
    }

    /** A file that is cut inside the token would leave one that is easy to guess. */
    private static List<Loosening> changed(Optional<Secret> before, Optional<Secret> after) {
        return after.isEmpty() || after.equals(before) ? List.of() : List.of(Loosening.grant("changes admin-token"));
    }

    /** Reports each user whose name the check refuses. */
    public void checkNames(UserCheck names) {
        items.forEach((item, section) -> {
            try {
                names.requireAccess(item.user());
            } catch (ProxyException | IllegalArgumentException refused) {
                section.reject(
                        "user",
                        "must be a user's name: not blank, with no invisible character,"
                                + " and with '@' or '/' only if one of user-name-patterns matches it");
            }
        });
    }

    public boolean isEmpty() {
        return items.isEmpty();
    }

    @Override
    public List<String> challenges() {
        return List.of("Bearer realm=\"wd\"", "Basic realm=\"wd\", charset=\"UTF-8\"");
    }

    /** An unknown token is left to the other authenticators: it may be a JWT. */
    @Override
    public Optional<Authenticated> authenticate(Credentials credentials) throws AuthenticationException {
        Optional<String> basic = credentials.authorization("Basic");
        Optional<Item> item = basic.isPresent()
                ? findByPassword(basic.get())
                : credentials.authorization("Bearer").flatMap(this::find);
        return item.map(found -> new Authenticated(credentials.provenAs(found.user(), PROOF)));
    }

    private Optional<Item> findByPassword(String encoded) throws AuthenticationException {
        String[] login;
        try {
            login = new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2);
        } catch (IllegalArgumentException e) {
            throw AuthenticationException.unauthorized("the Basic credentials are not in Base64");
        }
        Optional<Item> item = login.length == 2 ? find(login[1]) : Optional.empty();
        if (item.isPresent()
                && !login[0].isEmpty()
                && !login[0].equals(item.get().user())) {
            throw AuthenticationException.unauthorized("the token belongs to "
                    + Names.quoted(item.get().user()) + "; send that user name, or an empty one");
        }
        return item;
    }

    /** Compares with every token, so that the time tells nothing about any of them. */
    private Optional<Item> find(String attempt) {
        Item found = null;
        for (Item item : items.keySet()) {
            if (item.token().matches(attempt) && found == null) {
                found = item;
            }
        }
        return Optional.ofNullable(found);
    }
}
