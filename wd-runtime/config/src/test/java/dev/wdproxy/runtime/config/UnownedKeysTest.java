package dev.wdproxy.runtime.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With no plugin and no table of hints, as under {@code Proxy.embed}. */
class UnownedKeysTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            server.ssl.key-store: /k.p12                   |                        | server.ssl: needs a plugin that is not installed
            management.server.ssl.enabled: true            |                        | management.server.ssl: needs a plugin
            waggledance.extensions.ratelimit.enabled: true |                        | ratelimit: needs a plugin
            user-policy: {}                                |                        | unknown key 'user-policy'
            tls.client-certificates: required              |                        | unknown key 'tls'
            configuration-properties.metastore.use.SSL: on |                        | no installed plugin provides this
            port: 0                                        | mapped-databases: []   | mapped-databases: needs a plugin
            port: 0                                        | mappedTables: [{a: b}] | mapped-tables: needs a plugin
            port: 0                                        | jwt.token-file: /t     | unknown key 'jwt'
            """)
    void aKeyThatRestrictsStopsTheStart(String server, String entry, String reason) {
        assertThatThrownBy(() -> check(server, entry == null ? "" : entry)).hasMessageContaining(reason);
    }

    @Test
    void waggleDancesKeysAreAcceptedIfTheyMeanNothingOrAreOff() {
        Set<String> ignored = check("""
                spring.main.banner-mode: log
                server.ssl: {enabled: false, key-store: /k.p12}
                waggledance.extensions.ratelimit: {enabled: false, capacity: 5}
                graphite:
                """, """
                status: AVAILABLE, glueConfig: null, metastoreTunnel: null, mappedDatabases: null, mappedTables: [],
                  databaseNameMapping: {}, writableDatabaseWhiteList: [], databasePrefix: '', impersonationEnabled: false\
                """);

        assertThat(ignored).containsExactly("spring.main.banner-mode", "status");
    }

    private static Set<String> check(String server, String entry) {
        Configuration configuration = new Configuration(
                Sources.of(Source.of("f.yml", server + "\nprimary-meta-store: {name: a, " + entry + "}")));
        Section root = configuration.root();
        ServerSettings settings = root.read(ServerSettings.class);
        AdminSettings unused = AdminSettings.read(root);
        List<MetastoreEntry> metastores = MetastoreEntry.readAll(root, settings, FederationChanges.NONE);
        new HiveSettingsSection(settings.configurationProperties(), root).requireProtections();
        Set<String> ignored = configuration.checkUnownedKeys(metastores);
        configuration.reportUnknownKeys();
        configuration.problems().throwIfAny();
        return ignored;
    }
}
