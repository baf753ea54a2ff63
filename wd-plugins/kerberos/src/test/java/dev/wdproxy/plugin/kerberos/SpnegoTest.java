package dev.wdproxy.plugin.kerberos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.plugin.access.AccessControl;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.net.http.HttpResponse;
import java.util.Base64;
import org.ietf.jgss.GSSContext;
import org.ietf.jgss.GSSManager;
import org.ietf.jgss.GSSName;
import org.ietf.jgss.Oid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tickets from a real KDC on the HTTP port, with the JDK's SPNEGO client. */
class SpnegoTest extends Rig {
    private static final String SPNEGO = "1.3.6.1.5.5.2";
    private static final String KERBEROS = "1.2.840.113554.1.2.2";
    private static final String KEYS = "kerberos.spnego.principal: HTTP/localhost@EXAMPLE.COM";

    @BeforeEach
    void install() {
        proxy.primary("main", fake.uri(), SASL_OFF_HERE);
        proxy.plugins(
                new Kerberos(),
                new AccessControl(),
                Plugins.named(
                        "whoami",
                        context -> context.httpPort().handle("/whoami", (request, response) -> {
                            context.client(request.caller()).get_all_tables("sales");
                            response.text(request.caller().user().orElseThrow() + " by "
                                    + request.caller().proof().orElseThrow().method());
                        })));
    }

    private static GSSContext contextFor(String serviceName, String mechanism) throws Exception {
        GSSManager manager = GSSManager.getInstance();
        GSSName server = manager.createName(serviceName + "/localhost@EXAMPLE.COM", GSSName.NT_USER_NAME);
        GSSContext context = manager.createContext(server, new Oid(mechanism), null, GSSContext.DEFAULT_LIFETIME);
        context.requestMutualAuth(true);
        return context;
    }

    private static String tokenOf(String user, GSSContext context) throws Exception {
        return Base64.getEncoder().encodeToString(Kdc.as(user, () -> context.initSecContext(new byte[0], 0, 0)));
    }

    private HttpResponse<String> send(String token) throws Exception {
        return proxy.http("/whoami", request -> request.header("Authorization", "Negotiate " + token));
    }

    private void assertUnauthorized(String token, String reason) throws Exception {
        HttpResponse<String> response = send(token);
        assertThat(response.statusCode()).isEqualTo(401);
        assertThat(response.body()).contains(reason);
    }

    @Test
    void aTicketNamesTheCallerOnceWhileTheThriftPortStaysPlain() throws Exception {
        proxy.server(KEYS, "kerberos.spnego.keytab: " + Kdc.KEYTAB);
        assertThat(proxy.http("/whoami").headers().allValues("WWW-Authenticate"))
                .containsExactly("Negotiate");
        GSSContext client = contextFor("HTTP", SPNEGO);
        String token = tokenOf("alice", client);

        HttpResponse<String> response = send(token);

        assertThat(response.body()).isEqualTo("alice by kerberos");
        assertThat(fake.receivedCalls()).extracting(ReceivedCall::user).contains("alice");
        byte[] answer = Base64.getDecoder()
                .decode(response.headers()
                        .firstValue("WWW-Authenticate")
                        .orElseThrow()
                        .substring("Negotiate ".length()));
        Kdc.as("alice", () -> client.initSecContext(answer, 0, answer.length));
        assertThat(client.isEstablished()).as("wd has proved its identity too").isTrue();
        assertThat(send(tokenOf("bob", contextFor("HTTP", KERBEROS))).body()).isEqualTo("bob by kerberos");
        assertThat(proxy.client().get_all_databases()).contains("sales");

        assertUnauthorized(token, "not accepted");
        assertUnauthorized(tokenOf("alice", contextFor("hive", SPNEGO)), "not accepted");
        assertUnauthorized(token.substring(0, 40), "not accepted");
        assertUnauthorized("TlRMTVNTUAABAAAA", "not accepted");
        assertUnauthorized("not base64", "malformed");
        assertUnauthorized("", "not accepted");
    }

    @Test
    void itUsesTheKeytabAndNamingRulesOfTheThriftPort() throws Exception {
        moreServerKeys = KEYS;
        listener("hadoop.security.auth_to_local: RULE:[1:$1](alice)s/alice/ann/");

        assertThat(send(tokenOf("alice", contextFor("HTTP", SPNEGO))).body()).isEqualTo("ann by kerberos");
        assertUnauthorized(tokenOf("bob", contextFor("HTTP", SPNEGO)), "no auth_to_local rule");
    }

    @Test
    void itNeedsItsOwnKeyAndAKeytabThatFits() {
        listener();
        assertThatThrownBy(proxy::start).hasMessageContaining("nothing authenticates");
        assertThatThrownBy(proxy.server(KEYS)::start).hasMessageContaining("kerberos.spnego.keytab: is required");
        assertThatThrownBy(
                        proxy.server(KEYS.replace("localhost", "other"), "kerberos.spnego.keytab: " + Kdc.KEYTAB)
                                ::start)
                .hasMessageContaining("server.yml:2: kerberos.spnego.keytab: the keytab")
                .hasMessageContaining("has no usable key");
    }
}
