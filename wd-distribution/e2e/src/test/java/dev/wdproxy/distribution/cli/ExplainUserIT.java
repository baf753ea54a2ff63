package dev.wdproxy.distribution.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the archive, so with user-policy and its library under their own class loader. */
class ExplainUserIT {
    static Installation wd;

    @TempDir
    Path folder;

    @AutoClose
    final FakeMetastore main =
            FakeMetastore.builder().database("logs", logs -> logs.table("t")).start();

    @BeforeAll
    static void unpack(@TempDir Path shared) throws Exception {
        wd = Installation.unpack(shared);
    }

    @Test
    void existenceIsUnknownIfTheMetastoreCannotBeAskedAsThatUser() throws Exception {
        WdConfig config = WdConfig.write(
                folder.resolve("conf"),
                """
                configuration-properties:
                  metastore.server.thrift.transport.mode: http
                  metastore.authentication: JWT
                  metastore.authentication.jwt.jwks.url: %s
                jwt.audiences: [metastore]
                """.formatted(folder.resolve("jwks.json").toUri()),
                """
                primary-meta-store:
                  name: main
                  remote-meta-store-uris: %s
                  configuration-properties: {metastore.client.thrift.transport.mode: http, metastore.client.auth.mode: JWT}
                  jwt: {token-file: token, forward-caller-token: true}
                database-resolution: PREFIXED
                """.formatted(main.uri()));

        assertThat(explain(config, "--user=bob")).contains("Exists:    unknown ('bob' has shown no JWT");
    }

    @Test
    void saysWhichRuleDecides() throws Exception {
        WdConfig config = WdConfig.write(folder.resolve("conf"), """
                user-policy:
                  host-groups: {command: [echo]}
                  rules:
                  - {allow: [read], groups: [alice, bob], databases: [logs]}
                  - {allow: [write, drop], users: [alice], networks: [10.0.0.0/8]}
                  - {deny: [drop], users: ['*'], tables: [t]}
                """, """
                primary-meta-store:
                  name: main
                  remote-meta-store-uris: %s
                  access-control-type: READ_AND_WRITE_AND_CREATE
                  database-name-mapping: {logs: events}
                """.formatted(main.uri()));
        int rules = Files.readAllLines(config.server()).indexOf("  rules:") + 1;

        assertThat(explain(config, "--user=alice", "--address=10.0.0.1"))
                .containsSubsequence(
                        "Visible:   yes",
                        ":" + (rules + 1) + ": this rule of user-policy allows read to 'alice' at 10.0.0.1",
                        "Writable:  yes",
                        ":" + (rules + 2) + ": this rule of user-policy allows write",
                        ":" + (rules + 3) + ": this rule of user-policy denies drop");
        assertThat(explain(config, "--user=bob"))
                .containsSubsequence(
                        "Visible:   yes",
                        "Writable:  no",
                        ":" + rules + ": no rule of user-policy allows write to 'bob'");
        assertThat(explain(config)).containsSubsequence("Visible:   no", "a caller with no name (see --user)");
        assertThatThrownBy(() -> explain(config, "--address=localhost")).hasMessageContaining("not an IP address");
    }

    private String explain(WdConfig config, String... options) throws Exception {
        ProcessBuilder command = wd.wd("explain", config);
        command.command().add("events.t");
        command.command().addAll(List.of(options));
        Path log = Files.createTempFile(folder, "explain", ".log");
        Child.run("wd explain", command, log);
        return Files.readString(log);
    }
}
