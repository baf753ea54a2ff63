package dev.wdproxy.plugin.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** JWTs on the HTTP port. */
class HttpPortTokensTest extends Fixture {
    private static final String API_TOKEN = "has.three.parts-4f9c2a7b";
    private static final String API_TOKENS = "api-tokens: [{user: bi, token: " + API_TOKEN + "}]";

    private final Issuer issuer = proxy.closeLater(new Issuer());
    private final String keys = "configuration-properties.hive.metastore.authentication.jwt.jwks.url: '" + issuer.url()
            + "'\njwt.audiences: [wd]\nuser-name-patterns: ['(.*)@corp']";

    @BeforeEach
    void install() {
        proxy.plugins(
                new HttpTransport(),
                Plugins.named(
                        "whoami",
                        context -> context.httpPort().handle("/whoami", (request, response) -> {
                            context.client(request.caller()).get_all_tables("sales");
                            response.text(request.caller().user().orElseThrow() + " by "
                                    + request.caller().proof().orElseThrow().method());
                        })));
    }

    private String whoami(String token) throws Exception {
        HttpResponse<String> response =
                proxy.http("/whoami", request -> request.header("Authorization", "Bearer " + token));
        return response.statusCode() + " " + response.body();
    }

    @Test
    void aJwtNamesTheCallerWhileTheThriftPortStaysBinary() throws Exception {
        proxy.server(keys, API_TOKENS, "jwt.on-http-ports: true");

        assertThat(whoami(Issuer.token("alice@corp"))).isEqualTo("200 alice by jwt");
        assertThat(primary.receivedCalls()).extracting(ReceivedCall::user).contains("alice");
        assertThat(whoami(API_TOKEN)).isEqualTo("200 bi by api-token");
        assertThat(proxy.client().get_all_databases()).contains("sales");

        assertThat(whoami(Issuer.sign(Issuer.RSA, Issuer.claims("alice").expirationTime(Issuer.in(-1)))))
                .startsWith("401")
                .contains("expired");
        assertThat(whoami(Issuer.sign(Issuer.RSA, Issuer.claims("alice").audience("other"))))
                .startsWith("401")
                .contains("audience");
        assertThat(whoami(Issuer.sign(Issuer.IMPOSTOR, Issuer.claims("alice"))))
                .startsWith("401")
                .contains("wrong signature");
        assertThat(whoami(Issuer.token("hive@other"))).startsWith("403");
        assertThat(proxy.log()).noneMatch(line -> line.contains("eyJ"));

        proxy.server(keys, API_TOKENS, "jwt.on-http-ports: false").reload();
        assertThat(whoami(Issuer.token("alice"))).startsWith("401");

        proxy.server(keys, API_TOKENS, "jwt.on-http-ports: true").reload();
        assertThat(whoami(Issuer.token("alice"))).startsWith("200");
        proxy.server(keys, API_TOKENS).reload();
        assertThat(whoami(Issuer.token("alice"))).startsWith("401");
        assertThat(proxy.log()).anyMatch(line -> line.startsWith("WARN JWTs are off"));
    }

    @Test
    void theThriftPortsJwtsLetNobodyInOverHttp() throws Exception {
        assertThatThrownBy(proxy.server(Issuer.trusting(issuer.url()))::start)
                .hasMessageContaining("nothing authenticates");

        proxy.server(Issuer.trusting(issuer.url()), API_TOKENS);
        assertThat(whoami(Issuer.token("alice"))).startsWith("401");
    }

    @Test
    void withoutTheIssuersKeysTheClientMayRetry() throws Exception {
        issuer.status = 500;
        proxy.server(keys, "jwt.on-http-ports: true");

        assertThat(whoami(Issuer.token("alice"))).startsWith("503");
    }
}
