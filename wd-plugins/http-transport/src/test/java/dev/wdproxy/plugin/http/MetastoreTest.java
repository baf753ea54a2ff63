package dev.wdproxy.plugin.http;

import static dev.wdproxy.plugin.http.Issuer.bearer;
import static dev.wdproxy.plugin.http.Issuer.claims;
import static dev.wdproxy.plugin.http.Issuer.sign;
import static dev.wdproxy.plugin.http.Issuer.token;
import static dev.wdproxy.plugin.http.RawHttp.call;
import static dev.wdproxy.plugin.http.RawHttp.post;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.http.Access;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetastoreTest extends Fixture {
    private static final String NAMES = "configuration-properties: {metastore.client.thrift.transport.mode: http}";
    private static final String TOKENS =
            "configuration-properties: {metastore.client.thrift.transport.mode: http, metastore.client.auth.mode: JWT}";

    private final HttpMetastore metastore = proxy.closeLater(new HttpMetastore(primary));
    private final Path tokenFile = proxy.home().resolve("token");

    private static Database database(String name) {
        return new Database(name, null, null, Map.of());
    }

    private String useTokens(boolean forward) throws Exception {
        String own = token("wd");
        Files.writeString(tokenFile, own + "\n");
        proxy.primary(
                "main",
                metastore.uri(),
                TOKENS,
                "jwt: {token-file: " + tokenFile + ", forward-caller-token: " + forward + "}");
        return own;
    }

    private void requireTokens() {
        proxy.server(Issuer.trusting(proxy.closeLater(new Issuer()).url()));
    }

    @Test
    void namesTheCallerOrElseWdAndKeepsConnections() throws Exception {
        proxy.server("""
                configuration-properties:
                  hive.metastore.client.thrift.transport.mode: HTTP
                  hive.metastore.client.thrift.http.path: gateway/hms/
                  hive.metastore.client.plain.username: proxy
                """).primary("main", metastore.uri());

        proxy.client("zoë").get_all_tables("sales");
        proxy.client().get_all_tables("sales");
        proxy.client("zoë").get_all_tables("sales");

        List<HttpMetastore.Request> requests = metastore.requests("get_all_tables");
        assertThat(requests).map(HttpMetastore.Request::user).containsExactly("zoë", "proxy", "zoë");
        assertThat(requests.get(2)).isEqualTo(requests.get(0));
        assertThat(requests.get(0).path()).isEqualTo("/gateway/hms/*");
    }

    @Test
    void anEntryCanStayBinary() throws Exception {
        proxy.server(TOKENS)
                .primary("main", primary.uri(), TOKENS.replace("http", "binary").replace("JWT", "NOSASL"));

        assertThat(proxy.client().get_all_databases()).contains("sales");
    }

    @Test
    void aNameCannotAddHeadersOrBecomeAnother() throws Exception {
        proxy.primary("main", metastore.uri(), NAMES);

        for (String name : List.of("a\r\nAuthorization: x", "a\nb", "a\0", " root", "root\t", "r\u016f\u016ft")) {
            assertThatThrownBy(() -> proxy.client(name).get_all_databases())
                    .hasMessageContaining(name.contains("\u016f") ? "cannot be sent in an HTTP" : "no user's name");
        }
        assertThat(metastore.requests).isEmpty();
    }

    @Test
    void streamsLargeBodiesBothWays() throws Exception {
        Iface client = proxy.primary("main", metastore.uri(), NAMES).client();
        String text = "x".repeat(20_000_000);

        assertThat(client.get_config_value("hive.absent", text).equals(text)).isTrue();
        assertThat(client.get_all_databases()).contains("sales");
    }

    @Test
    void outlivesAServerThatClosesIdleConnectionsOrEveryOne() throws Exception {
        Iface client = proxy.primary("main", metastore.uri(), NAMES).client("alice");
        client.get_all_databases();

        metastore.closeIdleConnections();
        client.create_database(database("one"));
        metastore.closeIdleConnections();
        assertThat(client.get_all_databases()).contains("one");
        metastore.keepsAlive = false;
        client.create_database(database("two"));
        client.create_database(database("three"));

        assertThat(metastore.requests("create_database")).hasSize(3);
        assertThat(proxy.log()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0", "307", "502"})
    void aWriteWithoutAnAnswerIsNeverSentAgain(int status) throws Exception {
        Iface client = proxy.primary("main", metastore.uri(), NAMES).client("alice");
        metastore.status = request -> request.method().equals("create_database") ? status : 200;

        assertThatThrownBy(() -> client.create_database(database("one"))).hasMessageContaining("outcome is unknown");

        assertThat(metastore.requests("create_database")).hasSize(1);
        assertThat(client.get_all_databases()).contains("sales");
    }

    @Test
    void saysWhenThePathIsWrong() throws Exception {
        metastore.status = request -> 404;
        Iface client = proxy.primary("main", metastore.uri(), NAMES).client();
        assertThatThrownBy(client::get_all_databases).hasMessageContaining("HTTP 404 at /metastore/");
    }

    @Test
    void sendsItsOwnTokenAsTheFileHasItAndNeverTheCallers() throws Exception {
        String first = useTokens(false);
        requireTokens();
        RawHttp client = connect();
        String second = token("wd-again");

        client.list(bearer(token("alice"))).tables();
        Files.writeString(tokenFile, "");
        client.list(bearer(token("alice"))).tables();
        Files.writeString(tokenFile, second);
        client.list(bearer(token("alice"))).tables();

        assertThat(metastore.requests("get_all_tables"))
                .map(HttpMetastore.Request::authorization)
                .containsExactly(bearer(first), bearer(first), bearer(second));
        assertThat(metastore.requests)
                .map(HttpMetastore.Request::authorization)
                .containsOnly(bearer(first), bearer(second));
    }

    @Test
    void takesATokenAsWindowsEditorsSaveIt() throws Exception {
        String own = useTokens(false);
        Files.writeString(tokenFile, "\uFEFF" + own + "\r\n");

        proxy.client().get_all_tables("sales");

        assertThat(metastore.requests("get_all_tables"))
                .map(HttpMetastore.Request::authorization)
                .containsExactly(bearer(own));
    }

    @Test
    void forwardsTokensOnlyWhereAskedAndPollsWithItsOwn() throws Exception {
        String own = useTokens(true);
        requireTokens();
        HttpMetastore other = proxy.closeLater(new HttpMetastore(primary));
        proxy.federated("other", other.uri(), TOKENS, "jwt.token-file: " + tokenFile)
                .plugins(
                        new HttpTransport(),
                        context -> context.route((call, chain) -> {
                            chain.proceed(call.to(context.metastores().get(1)));
                            return chain.proceed(call.to(context.metastores().get(0)));
                        }));
        RawHttp client = connect();
        List<String> headers = List.of(
                bearer(token("alice")),
                bearer(token("bob")),
                bearer(sign(Issuer.RSA, claims("alice").jwtID("2"))));

        for (String header : headers) {
            client.list(header).tables();
        }
        String shown = proxy.http("/api/admin/federations").body();
        Threads.await(() -> !metastore.requests("get_database").isEmpty());

        assertThat(metastore.requests("get_all_tables"))
                .map(HttpMetastore.Request::authorization)
                .isEqualTo(headers);
        assertThat(metastore.requests("get_database"))
                .map(HttpMetastore.Request::authorization)
                .containsOnly(bearer(own));
        assertThat(other.requests("get_all_tables")).hasSize(3);
        assertThat(other.requests).map(HttpMetastore.Request::authorization).containsOnly(bearer(own));
        assertThat(shown + proxy.log()).contains("\"withheld\":[\"jwt\"]").doesNotContain("eyJ");
    }

    @Test
    void aTokenIsForwardedOnlyIfTheMetastoreWouldReadTheSameNameInIt() throws Exception {
        useTokens(true);
        proxy.server(
                Issuer.trusting(proxy.closeLater(new Issuer()).url()),
                "user-name-patterns: ['(.*)@corp', 'hive@(.*)']");
        String alice = bearer(token("alice@corp"));

        connect().list(alice).tables();
        assertThatThrownBy(connect().list(bearer(token("hive@bob")))::tables).hasMessageContaining("another name");

        assertThat(metastore.requests("get_all_tables"))
                .map(HttpMetastore.Request::authorization)
                .containsExactly(alice);
    }

    @Test
    void wdsOwnTokenShowsNoNotificationsToAnOrdinaryUser() throws Exception {
        useTokens(false);

        assertThatThrownBy(proxy.client("alice")::get_current_notificationEventId)
                .hasMessageContaining("only to proxy users");
    }

    @Test
    void aPublicHandlersCallerDoesNotGetWdsOwnToken() throws Exception {
        useTokens(true);
        requireTokens();
        proxy.plugins(
                new HttpTransport(),
                Plugins.named(
                        "open",
                        context -> context.httpPort()
                                .handle(
                                        "/tables",
                                        Access.PUBLIC,
                                        (request, response) -> response.json(
                                                context.client(request.caller()).get_all_tables("sales")))));

        HttpResponse<String> response = proxy.http("/tables");

        assertThat(response.statusCode()).isEqualTo(403);
        assertThat(response.body()).contains("no JWT that could be forwarded");
        assertThat(metastore.requests("get_all_tables")).isEmpty();
    }

    @Test
    void a401FailsJustThatCall() throws Exception {
        useTokens(true);
        requireTokens();
        String alice = bearer(token("alice"));
        String bob = bearer(token("bob"));
        String create = post(call(thrift -> thrift.send_create_database(database("one"))), bob);
        RawHttp client = connect();
        client.list(alice).tables();
        client.list(bob).tables();

        // At the write itself, in the set-up of a new connection, and on a pooled one whose token has lapsed.
        metastore.status = request -> request.method().equals("create_database") ? 401 : 200;
        List<RawHttp.Response> responses =
                new ArrayList<>(List.of(client.send(create).read()));
        metastore.status = request -> request.authorization().equals(bob) ? 401 : 200;
        responses.add(client.send(create).read());
        metastore.status = request -> 200;
        client.list(bob).tables();
        metastore.status = request -> request.authorization().equals(bob) ? 401 : 200;
        responses.add(client.send(create).read());
        client.list(alice).tables();

        for (RawHttp.Response response : responses) {
            assertThatThrownBy(() -> response.decoder().recv_create_database())
                    .isInstanceOf(MetaException.class)
                    .hasMessageEndingWith("metastore 'main' does not accept the JWT of 'bob' (HTTP 401)");
        }
        assertThat(metastore.requests("create_database")).hasSize(2);
        assertThat(metastore.requests.stream()
                        .filter(request -> request.authorization().equals(alice))
                        .map(HttpMetastore.Request::clientPort)
                        .distinct())
                .hasSize(1);
        assertThat(proxy.log().toString()).doesNotContain("unavailable", "eyJ");
    }
}
