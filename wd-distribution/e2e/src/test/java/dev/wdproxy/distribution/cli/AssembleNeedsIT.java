package dev.wdproxy.distribution.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.runtime.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which of all the packaged plugins {@code wd assemble} picks. The files that the keys name need not exist. */
class AssembleNeedsIT {
    @BeforeAll
    static void unpack(@TempDir Path folder) throws Exception {
        Path home = Installation.unpack(folder).home();
        System.setProperty("wd.home", home.toString());
        // The runtime is the test's own, and packing its libraries would take most of the time.
        try (Stream<Path> libraries = Files.list(home.resolve("lib"))) {
            for (Path library : libraries.toList()) {
                Files.delete(library);
            }
        }
    }

    @AfterAll
    static void forgetTheHome() {
        System.clearProperty("wd.home");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            kerberos | configuration-properties: {metastore.sasl.enabled: true, metastore.kerberos.principal: a/b@C, metastore.kerberos.keytab.file: k} |
            tls | configuration-properties: {metastore.use.SSL: true, metastore.keystore.path: k, metastore.keystore.password: '${UNSET}'} |
            tls | server.ssl: {key-store: k, key-store-password: p} |
            http-transport | | configuration-properties: {metastore.client.thrift.transport.mode: http}
            user-policy | user-policy: {trust-set-ugi: true, rules: [{allow: [read], users: [alice]}]} |
            glue read-replica | | read-only-glue-config: {glue-endpoint: 'http://127.0.0.1:1'}
            partition-pushdown | | partition-pushdown: {enabled: true}
            none | {server.ssl.enabled: false, waggledance.extensions.ratelimit.enabled: false} | impersonation-enabled: false, database-name-mapping: {}, partition-pushdown: {enabled: false}, glue-config: null
            """)
    void picksAPluginOnlyIfTheFilesTurnItOn(String plugins, String server, String entry, @TempDir Path folder)
            throws Exception {
        Path serverFile = Files.writeString(folder.resolve("server.yml"), server == null ? "" : server);
        Path federationFile = Files.writeString(
                folder.resolve("federation.yml"),
                "primary-meta-store: {name: a, remote-meta-store-uris: 'thrift://127.0.0.1:1', %s}"
                        .formatted(entry == null ? "" : entry));
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();

        int status = Main.run(
                new PrintWriter(out),
                new PrintWriter(err),
                "assemble",
                "--json",
                "--output=" + folder.resolve("wd.tgz"),
                "--server-config=" + serverFile,
                "--federation-config=" + federationFile);

        assertThat(status).as("%s%s", out, err).isZero();
        List<String> expected = Splitter.on(' ')
                .splitToStream("access-control database-resolver hive-compat " + plugins)
                .filter(name -> !name.equals("none"))
                .toList();
        assertThat(new ObjectMapper().readTree(out.toString()).get("plugins"))
                .map(plugin -> plugin.get("name").asText())
                .containsExactlyInAnyOrderElementsOf(expected);
    }
}
