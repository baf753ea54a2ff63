package dev.wdproxy.plugin.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.http.Authentication;
import dev.wdproxy.spi.http.Credentials;
import dev.wdproxy.spi.http.Handler;
import dev.wdproxy.spi.http.PortTls;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.TestCertificate;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Client certificates on wd's HTTP port, on a plugin's HTTP port, and on a port that a plugin opens itself. */
class HttpClientCertificatesTest extends Fixture {
    private static final String TOKEN = "4f9c2a7be01d36c85b";
    private static final String TOKENS = "api-tokens: [{user: bi, token: " + TOKEN + "}]";
    private static final String MAIN = "server";
    private static final String OWN = "rest";

    private final TestCertificate etl = ca.issue("CN=etl");
    private final AtomicReference<PortTls> grpc = new AtomicReference<>();
    private final AtomicReference<Authentication> authentication = new AtomicReference<>();

    @BeforeEach
    void install() {
        // Named so that it is configured after the tls plugin.
        proxy.plugins(new Tls(), Plugins.named("whoami", context -> {
            Handler handler = (request, response) -> {
                context.client(request.caller()).get_all_tables("sales");
                response.text(request.caller().user().orElseThrow() + " by "
                        + request.caller().proof().orElseThrow().method());
            };
            context.httpPort().handle("/whoami", handler);
            context.httpPort("rest", 0).handle("/whoami", handler);
            grpc.compareAndSet(null, context.tls("grpc"));
            authentication.set(context.authentication());
        }));
    }

    private HttpClient showing(TestCertificate certificate) throws Exception {
        return HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(ca.trustedBy(certificate))
                .build();
    }

    private String whoami(HttpClient client, String port, String... token) throws Exception {
        URI uri = URI.create("https://127.0.0.1:" + proxy.httpAddress(port).getPort() + "/whoami");
        HttpRequest.Builder request = HttpRequest.newBuilder(uri).timeout(Duration.ofSeconds(30));
        List.of(token).forEach(value -> request.header("Authorization", "Bearer " + value));
        HttpResponse<String> response = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }

    @Test
    void aCertificateNamesTheCallerUnlessAHeaderDoes() throws Exception {
        proxy.server(LISTENER, clientCertificates("off"), "server.ssl.client-auth: want", TOKENS);
        HttpClient client = showing(etl);

        assertThat(whoami(client, MAIN)).isEqualTo("200 etl by certificate");
        assertThat(primary.receivedCalls()).extracting(ReceivedCall::user).contains("etl");
        assertThat(whoami(client, OWN)).isEqualTo("200 etl by certificate");
        assertThat(whoami(client, MAIN, TOKEN)).isEqualTo("200 bi by api-token");
        assertThat(whoami(client, MAIN, "wrong")).startsWith("401");
        assertThat(whoami(showing(null), MAIN)).startsWith("401");
        assertThat(whoami(showing(ca.issue("CN=hive/host")), MAIN))
                .startsWith("401")
                .contains("gives no name");
        assertThatThrownBy(() -> whoami(showing(ca.issue("CN=etl", Duration.ofMinutes(-1))), MAIN))
                .isInstanceOf(IOException.class);

        TestCertificate.authority("CN=other").writeTrustStore(file("ca.jks"));
        awaitLog("Reloaded the truststore", 1);
        assertThat(whoami(client, MAIN))
                .as("on the open connection")
                .startsWith("401")
                .contains("is not trusted");
    }

    @Test
    void aChangeOfClientAuthEndsOpenConnections() throws Exception {
        String keys = LISTENER + "\n" + clientCertificates("off") + "\n" + TOKENS;
        proxy.server(keys, "server.ssl.client-auth: want", "rest.ssl.client-auth: want");
        HttpClient certified = showing(etl);
        HttpClient uncertified = showing(null);
        assertThat(whoami(certified, MAIN)).isEqualTo("200 etl by certificate");
        assertThat(whoami(uncertified, OWN, TOKEN)).isEqualTo("200 bi by api-token");

        proxy.server(keys, "server.ssl.client-auth: none", "rest.ssl.client-auth: need")
                .reload();

        assertThat(whoami(certified, MAIN)).startsWith("503");
        assertThat(whoami(certified, MAIN)).as("on a new connection").startsWith("401");
        assertThat(whoami(uncertified, OWN, TOKEN)).startsWith("503");
        assertThatThrownBy(() -> whoami(uncertified, OWN, TOKEN)).isInstanceOf(IOException.class);
    }

    @Test
    void theThriftPortsCertificatesLetNobodyInOverHttp() throws Exception {
        proxy.server(LISTENER, clientCertificates("required"), "server.ssl.enabled: true", TOKENS);

        assertThat(whoami(showing(etl), MAIN)).startsWith("401");
        assertThat(grpc.get().newEngine().getWantClientAuth()).isFalse();
    }

    @Test
    void aPluginsPortCanHaveKeysOfItsOwn() throws Exception {
        String keys = LISTENER + "\n" + clientCertificates("off") + "\nrest.ssl.client-auth: need";
        proxy.server(keys, "grpc.ssl.client-auth: want");

        assertThat(whoami(showing(etl), OWN)).isEqualTo("200 etl by certificate");
        assertThatThrownBy(() -> whoami(showing(null), OWN)).isInstanceOf(IOException.class);
        assertThat(proxy.http("/whoami").statusCode())
                .as("the main port is plain")
                .isEqualTo(403);

        assertThat(grpc.get().newEngine().getWantClientAuth()).isTrue();
        proxy.server(keys, "grpc.ssl.client-auth: need").reload();
        assertThat(grpc.get().newEngine().getNeedClientAuth()).isTrue();

        TestCertificate stranger = TestCertificate.authority("CN=ca").issue("CN=etl");
        assertThatThrownBy(() -> authentication
                        .get()
                        .authenticate(new Credentials(Map.of(), List.of(stranger.certificate()), Optional.empty())))
                .hasMessageContaining("is not trusted");
    }
}
