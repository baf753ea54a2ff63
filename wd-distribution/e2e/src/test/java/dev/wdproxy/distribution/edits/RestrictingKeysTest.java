package dev.wdproxy.distribution.edits;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.spi.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Deletes each of the shipped plugins' keys from a file. In a row, ";" parts lines, and "+" starts one in the entry. */
class RestrictingKeysTest {
    private static final List<Plugin> PLUGINS = ServiceLoader.load(Plugin.class).stream()
            .map(ServiceLoader.Provider::get)
            .toList();
    private static final String KERBEROS = "HIVE.kerberos.principal: hive/h@R; HIVE.kerberos.keytab.file: k";
    private static final String SASL = KERBEROS + "; HIVE.sasl.enabled: true";
    private static final String HTTP = "HIVE.server.thrift.transport.mode: http";
    private static final String JWT = HTTP
            + "; HIVE.authentication: JWT; HIVE.authentication.jwt.jwks.url: 'http://127.0.0.1:1'; jwt.audiences: wd";
    private static final String HTTP_PORTS_JWT =
            "jwt.on-http-ports: true; HIVE.authentication.jwt.jwks.url: 'http://127.0.0.1:1'; jwt.audiences: wd";

    private static final String HTTPS = "server.ssl.key-store: k; server.ssl.key-store-password: p;"
            + " tls.client-certificates: off; tls.client-truststore.path: t";

    private static final String NOTIFICATIONS = "HIVE.event.db.notification.api.auth: ";
    private static final String SECOND =
            "federated-meta-stores:; - {name: b, remote-meta-store-uris: 'thrift://127.0.0.1:1',"
                    + " mapped-databases: [], ";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "|bind-address: 127.0.0.1",
                "|server.address: 127.0.0.1",
                "|server.port: -1",
                "|state-dir: elsewhere",
                "|meta-conf-keys: []",
                "|disabled-plugins: [status-page]",
                "|database-resolution: PREFIXED",
                "database-resolution: PREFIXED|+database-prefix: a_",
                "|query-functions-across-all-metastores: false",
                "|+mapped-databases: []",
                "|+mapped-tables: [{database: d, mapped-tables: [t]}]",
                "|user-policy: {}",
                "user-policy.host-groups.timeout: 1s|user-policy.host-groups.command: [groups]",
                "|waggledance.extensions.ratelimit.enabled: true",
                "waggledance.extensions.ratelimit.enabled: true|waggledance.extensions.ratelimit.capacity: 10",
                "|jdbc-state.url: 'jdbc:postgresql://127.0.0.1:1/wd'",
                "+read-only-glue-config.glue-endpoint: 'http://127.0.0.1:1'|+read-only-glue-config.glue-account-id: 1",
                KERBEROS + "|HIVE.sasl.enabled: true",
                KERBEROS + "|+HIVE.sasl.enabled: true",
                SASL + "|+impersonation-enabled: true",
                SASL + "|configuration-properties.hadoop.rpc.protection: privacy",
                SASL + "|configuration-properties.hadoop.security.auth_to_local: 'RULE:[1:$1](alice)'",
                SASL + "|configuration-properties.hive.cluster.delegation.token.max-lifetime: 2d",
                "|+HIVE.use.SSL: true",
                SASL + ";" + NOTIFICATIONS + "false|+" + NOTIFICATIONS + "true",
                "|tls.client-name.pattern: '(svc.*)'",
                HTTPS + "|server.ssl.client-auth: need",
                HTTP
                        + "|HIVE.authentication: JWT; HIVE.authentication.jwt.jwks.url: 'http://127.0.0.1:1'; jwt.audiences: wd",
                JWT + "|jwt.issuers: [us]",
                HTTP_PORTS_JWT + "|jwt.issuers: [us]",
                JWT + "|jwt.keys.max-age: 1h",
                JWT
                        + "; +HIVE.client.thrift.transport.mode: http; +HIVE.client.auth.mode: JWT|+jwt.forward-caller-token: true"
            })
    void theseTakeTheMark(String kept, String deleted) {
        assertThatThrownBy(() -> delete(kept, deleted, "")).hasMessageContaining("the edit deletes");
        assertThatCode(() -> delete(kept, deleted, "...\n")).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "|admin-token: t",
                "|api-tokens: [{user: etl, token: 4f9c2a7be01d36c85b}]",
                "|kerberos.spnego: {principal: HTTP/h@R, keytab: k}",
                JWT + "|jwt.on-http-ports: true",
                "|" + HTTP_PORTS_JWT + "; jwt.issuers: [us]",
                HTTPS + "|server.ssl.client-auth: want",
                "|unguarded: true",
                "|allow-secret-calls: true",
                "|bind-address: 0.0.0.0",
                "|server.port: 18001",
                "unguarded: true|disabled-plugins: [access-control]",
                "|database-resolution: MANUAL",
                "|+database-prefix: a_",
                "|+access-control-type: READ_AND_WRITE_AND_CREATE",
                "|+mapped-tables: []",
                "|+hive-metastore-filter-hook: null",
                "|waggledance.extensions.ratelimit.enabled: false",
                "waggledance.extensions.ratelimit.enabled: true|waggledance.extensions.ratelimit.capacity: 5000",
                "|HIVE.sasl.enabled: no",
                "|check-locations: false",
                SASL + "; +" + NOTIFICATIONS + "true|" + NOTIFICATIONS + "false",
                "HIVE.truststore.path: t|" + SECOND + "HIVE.use.SSL: true}",
                "|tls.client-certificates: off",
                SASL + "|configuration-properties.hadoop.proxyuser.hue.users: '*'",
                "user-policy.rules: []|user-policy.trust-set-ugi: true"
            })
    void theseDoNot(String kept, String deleted) {
        assertThatCode(() -> delete(kept, deleted, "")).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "+mapped-tables:",
                "+hive-metastore-filter-hook:",
                "HIVE.sasl.enabled:",
                "jwt.issuers:",
                "bind-address:"
            })
    void theseAreMistakesWithNoValue(String line) {
        assertThatThrownBy(() -> delete("", line, "")).hasMessageContaining("has no value");
    }

    @Test
    void aNamePatternTakesTheMarkOnlyIfALaterOneMayGetItsNames() {
        String key = "user-name-patterns:";
        String corp = "; - '(.*)@corp\\.example'";
        String partner = "; - '(.*)@partner\\.example'";
        String admins = "; - '(.*)-admin@corp\\.example'";
        String any = "; - '(.*)@.*'";

        assertThatCode(() -> edit(yaml(key + partner + corp), yaml(key + corp))).doesNotThrowAnyException();
        assertThatCode(() -> edit(yaml(key + corp + any), yaml(key + corp))).doesNotThrowAnyException();
        assertThatThrownBy(() -> edit(yaml(key + admins + corp), yaml(key + corp)))
                .hasMessageContaining("hands the names of");
        assertThatThrownBy(() -> edit(yaml(key + admins + any), yaml(key + any)))
                .hasMessageContaining("hands the names of");
    }

    @Test
    void aCutInsideAnAudienceIsRefused() {
        String whole = yaml(JWT + "-prod");

        assertThatThrownBy(() -> edit(whole, whole.replace("-prod\n", "")))
                .hasMessageContaining("widens jwt.audiences");
    }

    @Test
    void aCutInsideTheAdminTokenIsRefused() {
        String whole = yaml("admin-token: 4f9c2a7be01d36c85b");

        assertThatThrownBy(() -> edit(whole, whole.replace("9c2a7be01d36c85b\n", "")))
                .hasMessageContaining("changes admin-token")
                .hasMessageNotContaining("4f");
        assertThatCode(() -> edit(whole, whole.replace("4f9c", "77aa"))).doesNotThrowAnyException();
    }

    private void delete(String kept, String deleted, String ending) throws IOException {
        String rest = kept == null ? "" : kept;
        edit(yaml(rest + ";" + deleted), yaml(rest) + ending);
    }

    private void edit(String from, String to) throws IOException {
        try (DryRun before = read(from);
                DryRun after = read(to)) {
            after.snapshot().requireDeliberate(before.snapshot());
        }
    }

    private DryRun read(String yaml) throws IOException {
        DryRun run =
                new DryRun(Sources.of(Source.of(Files.writeString(folder.resolve("wd.yml"), yaml))), PLUGINS, folder);
        try {
            run.chain();
            return run;
        } catch (RuntimeException e) {
            run.close();
            throw e;
        }
    }

    private static String yaml(String lines) {
        return ("+name: a; +remote-meta-store-uris: thrift://127.0.0.1:1;" + lines)
                        .replace("+", "primary-meta-store.")
                        .replace("HIVE", "configuration-properties.hive.metastore")
                        .replaceAll("; *", "\n")
                + "\n";
    }
}
