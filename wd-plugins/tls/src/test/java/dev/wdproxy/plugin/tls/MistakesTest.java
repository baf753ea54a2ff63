package dev.wdproxy.plugin.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.testkit.TestCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesTest extends Fixture {
    private void assertStartStops(String reason) {
        assertThatThrownBy(proxy::start).hasMessageContaining(reason).hasMessageNotContaining("s3cret");
        assertThat(proxy.log()).noneMatch(line -> line.contains("s3cret"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tls.client-certificates: required                          | needs tls.client-truststore
            tls.client-truststore.path: /ca.jks                        | needs tls.client-certificates
            tls: {client-certificates: optional, client-truststore.path: /none} | there is no such file
            tls.client-name.pattern: (a)(b)                            | exactly one group
            tls.client-name.pattern: (a                                | no regular expression
            `  hive.ssl.protocol.blacklist: TLS1.2`                    | 'TLS1.2' is no protocol
            `  metastore.ssl.protocol.blacklist: TLSv1.2,TLSv1.3`      | leaves neither
            `  metastore.keystore.type: nonsense`                      | nonsense not found
            `  metastore.keymanagerfactory.algorithm: nonsense`        | nonsense KeyManagerFactory not available
            server.ssl.client-auth: need                               | needs tls.client-truststore
            server.ssl.trust-store-password: s3cret                    | server.ssl.trust-store-password: wd cannot do this
            server.ssl: {enabled: true, certificate: a.pem}            | server.ssl.certificate: wd cannot do this
            management.server: {port: 0, ssl.bundle: web}              | management.server.ssl.bundle: wd cannot do this
            server.ssl.protocol: TLSv1.3                               | must be TLS
            server.ssl.enabled-protocols: TLSv1.1                      | may name only
            server.ssl.ciphers: ROT13                                  | none called 'ROT13'
            server.ssl.key-alias: web                                  | key-store: is required beside
            server.ssl.key-store: classpath:web.p12                    | must be a file
            server.ssl.key-store: /web.p12                             | key-store-password: is required
            server.ssl: {key-store: '${DIR}/wd.jks', key-store-password: other-s3cret} | the password is wrong
            server.ssl: {key-store: '${DIR}/wd.jks', key-store-password: '${PASSWORD}', key-password: s3cret} | another password
            server.ssl: {key-store: '${DIR}/wd.jks', key-store-password: '${PASSWORD}', key-alias: web} | no private key called
            management.server.ssl.enabled: true                        | needs a management.server.port
            disabled-plugins: [tls]                                    | no installed plugin provides this
            """)
    void besideAListener(String yaml, String reason) {
        proxy.server(LISTENER, yaml);

        assertStartStops(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            configuration-properties: {metastore.use.SSL: true}                              | needs hive.metastore.keystore.path
            configuration-properties: {metastore.use.SSL: true, metastore.keystore.path: /k} | needs hive.metastore.keystore.password
            tls: {client-certificates: required, client-truststore.path: /t}                 | needs hive.metastore.use.SSL
            server.ssl.enabled: true                                                         | key-store: is required
            """)
    void inTheServerFile(String yaml, String reason) {
        proxy.server(yaml);

        assertStartStops(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            metastore.truststore.password: s3cret             | needs hive.metastore.truststore.path
            metastore.truststore.path: /none                  | there is no such file
            metastore.trustmanagerfactory.algorithm: nonsense | nonsense TrustManagerFactory not available
            """)
    void inAnEntry(String setting, String reason) {
        proxy.primary("main", primary.uri(), "configuration-properties:", "  metastore.use.SSL: true", "  " + setting);

        assertStartStops(reason);
    }

    @Test
    void aKeyWithAnothersCertificate() throws Exception {
        new TestCertificate(ca.keys(), own.certificate()).writeKeyStore(file("wd.jks"));
        proxy.server(LISTENER);

        assertStartStops("its key does not belong to its certificate");
    }
}
