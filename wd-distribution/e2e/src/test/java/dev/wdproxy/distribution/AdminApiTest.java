package dev.wdproxy.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.wdproxy.plugin.resolver.DatabaseResolver;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdminApiTest {
    private static final String PATH = "/api/admin/federations";
    private static final String SERVER = "database-resolution: PREFIXED\nadmin-token: s3cret";
    private static final ObjectMapper JSON = new ObjectMapper();

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().server(SERVER);

    final FakeMetastore a = proxy.primary("a", FakeMetastore.builder().database("main", db -> db.table("t")));
    final FakeMetastore b = proxy.federated("b", FakeMetastore.builder().database("sales"));
    final FakeMetastore c = proxy.fake("c", FakeMetastore.builder().database("hr"));

    private String entry(String name, String uri, String more) {
        return "{\"name\": \"%s\",\n\t\"federationType\": \"FEDERATED\", \"remoteMetaStoreUris\": \"%s\"%s}"
                .formatted(name, uri, more);
    }

    private HttpResponse<String> post(String token, String body) throws Exception {
        return proxy.http(
                PATH,
                request -> request.header("Authorization", "Bearer " + token).POST(BodyPublishers.ofString(body)));
    }

    private HttpResponse<String> delete(String token, String name) throws Exception {
        return proxy.http(
                PATH + "/" + name,
                request -> request.header("Authorization", "Bearer " + token).DELETE());
    }

    @Test
    void listsEntriesInWaggleDancesShapeWithSecretsMasked() throws Exception {
        proxy.federated(
                "b",
                b.uri(),
                "latency: 20",
                "mapped-databases: [sales]",
                "mapped-tables: [{database: sales, mapped-tables: ['t.*']}]",
                "database-name-mapping: {sales: shop, passengers: people}",
                "configuration-properties: {hive.metastore.keystore.password: hunter2, url: 'jdbc:x://me:hunter2@h', fs.azure.sas.c: 'sig=hunter2', metastore.client.socket.timeout: 30s}");
        b.stop();

        JsonNode all = JSON.readTree(proxy.http(PATH).body());

        assertThat(all.get(0).toString())
                .contains(
                        "\"federationType\":\"PRIMARY\"",
                        "\"databasePrefix\":\"\"",
                        "\"status\":\"AVAILABLE\"",
                        "\"mappedDatabases\":null",
                        "\"mappedTables\":null");
        assertThat(all.get(1))
                .isEqualTo(JSON.readTree(proxy.http(PATH + "/b").body()))
                .isEqualTo(JSON.readTree("""
                {"name": "b", "federationType": "FEDERATED", "databasePrefix": "b_", "remoteMetaStoreUris": "%s",
                 "readOnlyRemoteMetaStoreUris": null, "accessControlType": "READ_ONLY", "writableDatabaseWhiteList": [],
                 "mappedDatabases": ["sales"], "mappedTables": [{"database": "sales", "mappedTables": ["t.*"]}],
                 "databaseNameMapping": {"sales": "shop", "passengers": "people"}, "latency": 20, "impersonationEnabled": false,
                 "configurationProperties": {"hive.metastore.keystore.password": "******", "url": "******", "fs.azure.sas.c": "******", "metastore.client.socket.timeout": "30s"},
                 "hiveMetastoreFilterHook": null, "metastoreTunnel": null, "glueConfig": null, "readOnlyGlueConfig": null,
                 "connectionType": "DIRECT", "status": "UNAVAILABLE"}
                """.formatted(b.uri())));
        assertThat(proxy.http(PATH + "/nothing").statusCode()).isEqualTo(404);
        assertThat(proxy.http(PATH, request -> request.PUT(BodyPublishers.noBody()))
                        .statusCode())
                .isEqualTo(405);
    }

    @Test
    void aWritableAliasOfThePrimaryCannotBePostedWithoutTheToken() throws Exception {
        String alias = entry(
                "back",
                a.uri(),
                ", \"accessControlType\": \"READ_AND_WRITE_ON_DATABASE_WHITELIST\", \"writableDatabaseWhiteList\": [\".*\"]");

        assertThat(proxy.http(PATH, request -> request.POST(BodyPublishers.ofString(alias)))
                        .statusCode())
                .isEqualTo(401);
        assertThat(post("s3cre", alias).statusCode()).isEqualTo(401);
        assertThat(delete("wrong", "b").statusCode()).isEqualTo(401);
        proxy.server("database-resolution: PREFIXED", "admin-token: ''").stop();
        assertThat(post("", alias).statusCode()).isEqualTo(403);
        assertThat(proxy.client().get_all_databases()).containsExactly("b_default", "b_sales", "default", "main");
    }

    @Test
    void changesApplyToOpenConnectionsAndOutliveARestart() throws Exception {
        Iface client = proxy.client();

        assertThat(post("s3cret", entry("c", c.uri(), ", \"mappedDatabases\": [\"hr\"]")))
                .returns(200, HttpResponse::statusCode)
                .returns("", HttpResponse::body);
        assertThat(delete("s3cret", "b").statusCode()).isEqualTo(200);
        assertThat(client.get_all_databases()).containsExactly("c_hr", "default", "main");
        proxy.stop();
        assertThat(proxy.client().get_all_databases()).containsExactly("c_hr", "default", "main");
        assertThat(delete("s3cret", "c").statusCode()).isEqualTo(200);
        assertThat(delete("s3cret", "c").statusCode()).isEqualTo(404);
    }

    @Test
    void theyAreNotKeptIfTheServerFileSaysSo() throws Exception {
        proxy.server(SERVER, "yaml-storage.overwrite-config-on-shutdown: false");
        post("s3cret", entry("c", c.uri(), ""));
        delete("s3cret", "b");
        assertThat(proxy.client().get_all_databases()).contains("c_hr").doesNotContain("b_sales");

        proxy.stop();

        assertThat(proxy.client().get_all_databases()).contains("b_sales").doesNotContain("c_hr");
        assertThat(proxy.home().resolve("state/state.json")).content().doesNotContain("wd.admin");
    }

    @Test
    void whatGetGivesCanBePostedBackAndTheFileTakesOverOnceItHasTheName() throws Exception {
        String shown = proxy.http(PATH + "/b").body();
        delete("s3cret", "b");
        assertThat(post("s3cret", shown).statusCode()).isEqualTo(200);
        assertThat(proxy.http(PATH + "/b").body()).isEqualTo(shown);

        post("s3cret", entry("c", c.uri(), ""));
        proxy.federated("c", c.uri(), "database-prefix: file_").stop();
        assertThat(proxy.client().get_all_databases())
                .contains("file_hr", "b_sales")
                .doesNotContain("c_hr");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "b|, \"databasePrefix\": \"other_\"|'b' is already used",
                "c|, \"databasePrefix\": \"B_\"|already the prefix of 'b'",
                "c|, \"mappedDatabase\": []|the nearest valid key is 'mapped-databases'",
                "c|, \"accessControlType\": \"READ_AND_WRITE\"|READ_AND_WRITE_AND_CREATE",
                "c|, \"glueConfig\": {\"glueAccountId\": \"1\"}|glue-endpoint",
                "c|, \"configurationProperties\": {\"password\": \"******\"}|how a secret is shown",
                "c|, \"latency\": \"${c}\"|found '${c}'",
                "c|, \"name\": \"d\"|not JSON"
            })
    void aPostIsValidatedLikeTheFileAndChangesNothingIfMistaken(String name, String more, String reason)
            throws Exception {
        HttpResponse<String> response = post("s3cret", entry(name, c.uri(), more));

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(JSON.readTree(response.body()).at("/errors/0").asText()).contains(reason);
        assertThat(JSON.readTree(response.body()).path("errorMessage").asText())
                .isEqualTo("Validation failed: 1 error(s)");
        assertThat(JSON.readTree(proxy.http(PATH).body())).hasSize(2);
        assertThat(proxy.home().resolve("state")).doesNotExist();
    }

    private HttpResponse<String> get(String token, String name) throws Exception {
        return proxy.http(PATH + "/" + name, request -> request.header("Authorization", "Bearer " + token));
    }

    @Test
    void aPluginsOwnKeysTakeTheToken() throws Exception {
        record Keys(Optional<String> password) {}
        Plugin own = new Plugin() {
            @Override
            public String name() {
                return "own";
            }

            @Override
            public void configure(PluginContext context) {
                context.metastores()
                        .forEach(metastore -> context.settings(metastore).read(Keys.class));
            }
        };
        proxy.plugins(new DatabaseResolver(), own).federated("b", b.uri(), "password: hunter2", "latency: 7");

        String shown = proxy.http(PATH + "/b").body();

        assertThat(shown + proxy.http(PATH).body())
                .doesNotContain("hunter2")
                .contains("\"withheld\":[\"password\"]", "\"latency\":7", "\"databasePrefix\":\"b_\"");
        assertThat(get("s3cret", "b").body()).contains("hunter2").doesNotContain("withheld");
        assertThat(get("wrong", "b").statusCode()).isEqualTo(401);
        assertThat(post("s3cret", shown).body()).contains("read without the admin token");
    }

    @Test
    void whereRightsGoByUserTheNamesOfDatabasesTakeTheTokenToo() throws Exception {
        proxy.server(SERVER, "user-policy: {rules: [{allow: [read], users: [alice]}]}")
                .federated("b", b.uri(), "mapped-databases: [sales]");

        assertThat(proxy.http(PATH + "/b").body()).doesNotContain("sales", "\"mappedDatabases\":");
        assertThat(get("s3cret", "b").body()).contains("\"mappedDatabases\":[\"sales\"]");
    }

    @Test
    void aTokenIsRevokedByAReload() throws Exception {
        assertThat(get("s3cret", "b").statusCode()).isEqualTo(200);

        proxy.server(SERVER.replace("s3cret", "other")).reload();
        assertThat(delete("s3cret", "b").statusCode()).isEqualTo(401);
        proxy.server("database-resolution: PREFIXED").reload();
        assertThat(delete("other", "b").statusCode()).isEqualTo(403);
    }

    @Test
    void theLogNamesARestrictedDatabaseThatDoesNotExist() throws Exception {
        proxy.server(SERVER, "user-policy: {rules: [{deny: [read], users: [alice], databases: [main, mian]}]}")
                .federated("b", b.uri(), "mapped-tables: [{database: sale, mapped-tables: [t]}]");

        proxy.httpAddresses();

        Supplier<List<String>> warnings = () -> proxy.log().stream()
                .filter(line -> line.contains("which does not exist"))
                .toList();
        Threads.await(() -> warnings.get().size() >= 2);
        assertThat(warnings.get())
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line).startsWith("WARN server.yml:3").contains("'mian'"),
                        line -> assertThat(line)
                                .startsWith("WARN federation.yml:7")
                                .contains("'sale'"));
    }

    @Test
    void aTunnelIsShownAsWaggleDanceShowsIt() throws Exception {
        Path key = proxy.home().resolve("id_rsa");
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        Files.writeString(
                key,
                "-----BEGIN PRIVATE KEY-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(
                                        generator.generateKeyPair().getPrivate().getEncoded())
                        + "\n-----END PRIVATE KEY-----\n");
        proxy.federated(
                "b",
                b.uri(),
                "metastore-tunnel: {route: 'alice@127.0.0.1:1 -> 127.0.0.1', private-keys: " + key
                        + ", strict-host-key-checking: no}");

        JsonNode entry = JSON.readTree(proxy.http(PATH + "/b").body());

        assertThat(entry.path("connectionType").asText()).isEqualTo("TUNNELED");
        assertThat(entry.path("metastoreTunnel")).isEqualTo(JSON.readTree("""
                {"route": "alice@127.0.0.1:1 -> 127.0.0.1", "privateKeys": "%s", "knownHosts": null, "port": 22,
                 "localhost": "localhost", "timeout": 60000, "strictHostKeyChecking": "no"}
                """.formatted(key)));
    }
}
