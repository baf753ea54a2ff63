package dev.wdproxy.runtime.generation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.http.Authenticated;
import dev.wdproxy.spi.http.Authentication;
import dev.wdproxy.spi.http.AuthenticationException;
import dev.wdproxy.spi.http.Authenticator;
import dev.wdproxy.spi.http.Credentials;
import dev.wdproxy.testkit.Plugins;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The {@code api-tokens} and plugins' authenticators, as a service with a port of its own uses them. */
class AuthenticationTest {
    private static final String ETL = "s3cret-4f9c2a7be01d";
    private static final String BI = "s3cret:77aa01c93e5b";
    private static final String TOKENS = "api-tokens:\n- user: etl\n  token: " + ETL + "\n- user: bi\n  token: " + BI;
    private static final Optional<InetAddress> HERE = Optional.of(InetAddress.getLoopbackAddress());

    private final AtomicReference<Authentication> first = new AtomicReference<>();
    private final Plugin door = Plugins.named("door", context -> first.compareAndSet(null, context.authentication()));

    @RegisterExtension
    final KernelExtension wd = new KernelExtension().plugins(door).server(TOKENS);

    @BeforeEach
    void addPrimary() {
        wd.primary("main", "thrift://127.0.0.1:1");
    }

    private static Credentials headers(String... pairs) {
        Map<String, List<String>> headers = new HashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            headers.put(pairs[i], List.of(pairs[i + 1]));
        }
        return new Credentials(headers, List.of(), HERE);
    }

    /** Believes a header, unless it says "wrong" or "bug". */
    private static Plugin believing(String header) {
        Authenticator authenticator = credentials -> {
            Optional<String> user = credentials.header(header).stream().findFirst();
            if (user.equals(Optional.of("wrong"))) {
                throw AuthenticationException.unauthorized("wrong " + header);
            } else if (user.equals(Optional.of("bug"))) {
                throw new IllegalStateException("a detail");
            }
            return user.map(name -> new Authenticated(credentials.provenAs(name, new Caller.Proof(header))));
        };
        return Plugins.named(header, context -> context.addAuthenticator(authenticator));
    }

    private Caller callerOf(Credentials credentials) throws AuthenticationException {
        wd.start();
        return first.get().authenticate(credentials).caller();
    }

    private void assertRefused(Credentials credentials, int status, String reason) {
        assertThatThrownBy(() -> callerOf(credentials))
                .isInstanceOfSatisfying(
                        AuthenticationException.class,
                        e -> assertThat(e.status()).isEqualTo(status))
                .hasMessageContaining(reason)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aTokenIsABearerTokenOrItsOwnUsersPassword() throws Exception {
        wd.server(TOKENS, "admin-token: s3cret-of-the-admin");

        assertThat(callerOf(headers("AUTHORIZATION", "bearer  " + ETL + " ")))
                .isEqualTo(new Caller(Optional.of("etl"), List.of(), HERE, Optional.of(new Caller.Proof("api-token"))));
        assertThat(callerOf(Credentials.basic("bi", BI, HERE)).user()).contains("bi");
        assertThat(callerOf(Credentials.basic("", BI, HERE)).user()).contains("bi");
        assertThat(first.get().challenges())
                .containsExactly("Bearer realm=\"wd\"", "Basic realm=\"wd\", charset=\"UTF-8\"");

        assertRefused(Credentials.basic("etl", BI, HERE), 401, "belongs to 'bi'");
        assertRefused(Credentials.basic(ETL, "", HERE), 401, "not accepted");
        assertRefused(Credentials.bearer(ETL.substring(0, ETL.length() - 1), HERE), 401, "not accepted");
        assertRefused(Credentials.bearer("", HERE), 401, "not accepted");
        assertRefused(Credentials.bearer("s3cret-of-the-admin", HERE), 401, "not accepted");
        assertRefused(headers("Authorization", "Basic s3cret!"), 401, "Base64");
        assertRefused(headers("Authorization", "Bearer " + ETL, "authorization", "Bearer " + BI), 401, "several");
        assertRefused(headers(), 401, "no credentials");
    }

    @Test
    void aWrongCredentialNeverFallsBackToAnother() throws Exception {
        wd.plugins(door, believing("x-a"), believing("x-b"));

        assertThat(callerOf(headers("X-A", "ann", "X-B", "ann")).user()).contains("ann");
        assertThat(callerOf(headers("X-A", "ann", "Authorization", "Bearer " + ETL))
                        .user())
                .contains("etl");
        assertRefused(headers("X-A", "ann", "Authorization", "Bearer unknown"), 401, "not accepted");
        assertRefused(headers("X-A", "ann", "Authorization", "Digest x"), 401, "not accepted");
        assertRefused(headers("X-A", "ann", "X-B", "wrong"), 401, "wrong x-b");
        assertRefused(headers("X-A", "ann", "X-B", "bob"), 403, "two different users");
        assertRefused(headers("X-A", "ann", "X-B", "bug"), 503, "plugin 'x-b' failed");
    }

    @Test
    void namesFollowTheThriftPortsRules() throws Exception {
        wd.plugins(door, believing("x-a")).server("user-name-patterns: ['(.*)@corp']");

        assertThat(callerOf(headers("X-A", "ann@corp")).user()).contains("ann");
        assertRefused(headers("X-A", "hive@other"), 403, "matches none of user-name-patterns");
        // With no challenge to send, 401 is not allowed.
        assertRefused(headers(), 403, "no credentials");
    }

    @Test
    void revokingAppliesAtOnceEvenForTheLastToken() throws Exception {
        assertThat(callerOf(Credentials.bearer(BI, HERE)).user()).contains("bi");

        wd.server(TOKENS.substring(0, TOKENS.indexOf("- user: bi"))).reload();
        assertRefused(Credentials.bearer(BI, HERE), 401, "not accepted");
        assertThat(callerOf(Credentials.bearer(ETL, HERE)).user()).contains("etl");

        wd.server("api-tokens:\n").reload();
        assertRefused(Credentials.bearer(ETL, HERE), 403, "not accepted");
        assertThat(wd.log()).anyMatch(line -> line.startsWith("WARN plugin 'door' serves only authenticated"));

        wd.server(TOKENS).reload();
        assertThat(callerOf(Credentials.bearer(BI, HERE)).user()).contains("bi");

        wd.stop();
        assertThatThrownBy(() -> first.get().authenticate(Credentials.bearer(BI, HERE)))
                .hasMessage("wd is not running");
    }

    @Test
    void lostTextGivesNoTokenToAnotherUser() throws Exception {
        String whole = "primary-meta-store: {name: a, remote-meta-store-uris: 'thrift://127.0.0.1:1'}\n" + TOKENS;
        Path file = Files.writeString(wd.home().resolve("wd.yml"), whole);
        try (Proxy proxy = Proxy.start(Sources.of(Source.of(file)), List.of(door), wd.home())) {
            String merged = whole.replace("  token: " + ETL + "\n- user: bi\n", "");
            for (String damaged : List.of(merged, whole.substring(0, whole.length() - 2))) {
                Files.writeString(file, damaged);
                assertThatThrownBy(proxy::reload)
                        .hasMessageContaining("adds or changes a token")
                        .hasMessageNotContaining("s3cret");
            }
            assertThat(first.get()
                            .authenticate(Credentials.bearer(BI, HERE))
                            .caller()
                            .user())
                    .contains("bi");

            Files.writeString(file, whole.substring(0, whole.indexOf("- user: bi")));
            proxy.reload();
            assertThatThrownBy(() -> first.get().authenticate(Credentials.bearer(BI, HERE)))
                    .hasMessageContaining("not accepted");
        }
    }

    @Test
    void aDoorWithNoWayToAuthenticateDoesNotStart() {
        assertThatThrownBy(wd.server("")::start)
                .hasMessageContaining("plugin 'door' serves only authenticated callers");
    }

    @Test
    void refusalsDoNotFloodTheLog() {
        for (int i = 0; i < 500; i++) {
            assertRefused(Credentials.bearer("s3cret-" + i, HERE), 401, "not accepted");
        }

        assertThat(wd.log().stream().filter(line -> line.startsWith("WARN Refused credentials from")))
                .hasSizeBetween(1, 50)
                .noneMatch(line -> line.contains("s3cret"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {user: a, token: ''}                          | token: is required
            {user: a, token: s3cret}                      | too easy to guess
            {user: a, token: s3crets3crets3cret}          | too easy to guess
            {user: a, token: aaaaaaaaaaaaaaaaaaab}        | too easy to guess
            {user: a, token: s3cret with some blanks}     | no blank
            {user: a, token: s3cret-4f9c2a7be01d}         | repeats the token at server.yml:3
            {user: a, token: s3cret-of-the-admin}         | must differ from admin-token
            {user: a, token:s3cret-0123456789abc}         | token: is required
            {user: a, token: 0123456789abcdef,s3cret}     | only the keys user and token
            {token: s3cret-0123456789abc}                 | user: is required
            {user: '', token: s3cret-0123456789abc}       | must be a user's name
            {user: s3cret/1, token: s3cret-0123456789abc} | must be a user's name
            """)
    void aMistakeHasItsLineAndShowsNoToken(String item, String reason) {
        wd.server(TOKENS, "- " + item, "admin-token: s3cret-of-the-admin");

        assertThatThrownBy(wd::start)
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("server.yml:6: api-tokens[2]", reason)
                .hasMessageNotContaining("s3cret");
    }
}
