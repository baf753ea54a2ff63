package dev.wdproxy.runtime.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import dev.wdproxy.runtime.cli.Shell.Outcome;
import dev.wdproxy.runtime.state.StateFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.Test;

class AssembleTest extends CommandTest {
    private static final String FREEZE = "context.intercept(Stage.GUARD, (call, chain) -> chain.proceed(call));";

    private record Packed(int mode, ByteSource content) {}

    private Path archive() {
        return folder.resolve("wd.tgz");
    }

    private String output() {
        return "--output=" + archive();
    }

    private Map<String, Packed> unpack() throws IOException {
        Map<String, Packed> files = new TreeMap<>();
        try (TarArchiveInputStream tar =
                new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(archive())))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                if (!entry.isDirectory()) {
                    files.put(
                            entry.getName().replaceFirst("^wd-[^/]+/", ""),
                            new Packed(entry.getMode(), ByteSource.wrap(tar.readAllBytes())));
                }
            }
        }
        return files;
    }

    private JsonNode manifest() throws IOException {
        return new ObjectMapper()
                .readTree(unpack().get("manifest.json").content().read());
    }

    private List<String> pluginsAfter(Outcome outcome) throws IOException {
        assertThat(outcome.status()).as("%s", outcome).isZero();
        return texts(manifest().get("plugins"), "name");
    }

    @Test
    void theManifestHasEveryFileAndTheOperatorsFilesStayBehind() throws Exception {
        for (String name :
                List.of("conf/wd-server.yml", "conf/log4j2.xml", "state/state.json", "bin/mine", "lib/.env")) {
            Shell.write(home.resolve(name), "hunter2");
        }
        Shell.write(home.resolve("plugins/access-control/THIRD-PARTY.txt"), "none");

        assertThat(pluginsAfter(shell.run("assemble", output(), "--plugins=access-control")))
                .containsExactly("access-control");

        Map<String, Packed> files = unpack();
        assertThat(files)
                .containsOnlyKeys(
                        "bin/wd",
                        "conf/log4j2.xml",
                        "conf/wd-server.yml.template",
                        "lib/runtime.jar",
                        "manifest.json",
                        "plugins/access-control/THIRD-PARTY.txt",
                        "plugins/access-control/plugin.jar",
                        "plugins/access-control/support.jar");
        assertThat(files.get("bin/wd").mode()).isEqualTo(0755);
        assertThat(files.get("lib/runtime.jar").mode()).isEqualTo(0644);
        assertThat(Path.of("../../wd-distribution/src/archive/conf/log4j2.xml"))
                .as("wd-runtime has a copy of it")
                .hasBinaryContent(files.get("conf/log4j2.xml").content().read());
        assertThat(manifest().get("files"))
                .hasSize(files.size() - 1)
                .allSatisfy(file -> assertThat(file.get("sha256").asText())
                        .isEqualTo(Hashing.sha256()
                                .hashBytes(files.get(file.get("path").asText())
                                        .content()
                                        .read())
                                .toString()));
    }

    @Test
    void theSameInputGivesTheSameBytes() throws Exception {
        assertThat(pluginsAfter(shell.run("assemble", output(), "--plugins=name-mapping,access-control")))
                .hasSize(2);
        byte[] first = Files.readAllBytes(archive());
        Files.delete(archive());
        Files.setLastModifiedTime(home.resolve("lib/runtime.jar"), FileTime.fromMillis(86_400_000));

        shell.run("assemble", output(), "--plugins=access-control,name-mapping");

        assertThat(archive()).hasBinaryContent(first);
    }

    @Test
    void picksWhatTheFilesNeed() throws Exception {
        shell.configure("", PRIMARY);
        Outcome plain = shell.onFiles("assemble", output());
        assertThat(pluginsAfter(plain)).containsExactly("access-control", "database-resolver", "hive-compat");
        assertThat(plain.err()).contains("'metrics' is left out").doesNotContain("ssh-tunnel");

        shell.configure("audit-log: {}\ndisabled-plugins: [read-replica]", PRIMARY + """
                  database-name-mapping: {logs: events}
                  mapped-tables: [{database: logs, mapped-tables: [t]}]
                """);
        assertThat(pluginsAfter(shell.onFiles("assemble", output(), "--with=metrics", "--without=hive-compat")))
                .containsExactly(
                        "access-control",
                        "audit-log",
                        "database-resolver",
                        "mapped-tables",
                        "metrics",
                        "name-mapping",
                        "read-replica",
                        "view-rewriter");
    }

    @Test
    void leavingOutAGuardIsNeverSilent() throws Exception {
        shell.configure("unguarded: true", PRIMARY);

        Outcome unconfirmed = shell.onFiles("assemble", output(), "--plugins=database-resolver");
        assertThat(unconfirmed.status()).isEqualTo(2);
        assertThat(unconfirmed.err()).contains("--without=access-control");
        assertThat(archive()).doesNotExist();

        for (Outcome outcome : List.of(
                shell.onFiles("assemble", output(), "--without=access-control"),
                shell.run("assemble", output(), "--plugins=database-resolver"))) {
            assertThat(outcome.status()).as("%s", outcome).isZero();
            assertThat(outcome.err()).contains("the guard 'access-control' is left out");
        }
    }

    @Test
    void withNoFilesTheInstallationsStateHasNoSay() throws Exception {
        Path used = folder.resolve("used");
        Shell.install(used);
        Shell other = new Shell(used, folder);
        Outcome before = other.run("assemble", output(), "--plugins=database-resolver");
        new StateFile(used.resolve("state")).namespace("wd.admin").compareAndSet("federations", null, """
                {"added": [{"name": "b", "federationType": "FEDERATED", "remoteMetaStoreUris": "thrift://127.0.0.1:1"}]}
                """);

        Outcome after = other.run("assemble", output(), "--plugins=database-resolver");

        assertThat(after).isEqualTo(before);
        assertThat(after.err()).contains("the guard 'access-control' is left out");
    }

    @Test
    void aResultThatWouldNotStartLeavesTheOldArchive() throws Exception {
        shell.configure("", PRIMARY + "  database-name-mapping: {logs: events}\n");
        Shell.write(archive(), "the old one");
        Shell.write(folder.resolve("broken.jar"), "no zip");

        Map.of(
                        "--plugins=access-control",
                        "needs the plugin 'name-mapping'",
                        "--with=acess",
                        "no plugin is named 'acess'",
                        "--add=" + folder.resolve("broken.jar"),
                        "cannot be loaded",
                        "--add=" + folder.resolve("absent"),
                        "neither a plugin's folder nor a jar")
                .forEach((option, expected) -> {
                    Outcome outcome = shell.onFiles("assemble", output(), option);
                    assertThat(outcome.status()).as("%s", outcome).isEqualTo(2);
                    assertThat(outcome.err()).contains(expected);
                });

        assertThat(archive()).hasContent("the old one");
        assertThat(folder.toFile().list()).noneMatch(name -> name.endsWith(".partial"));
    }

    @Test
    void takesTheOperatorsJarsAndFoldersButSecretsOnlyWhenAsked() throws Exception {
        shell.configure("", PRIMARY);
        String jar = "--add=" + shell.ownPlugin("WriteFreeze", FREEZE);
        Path vault =
                Shell.write(folder.resolve("my vault/wd.keytab"), "hunter2").getParent();
        Files.copy(shell.ownPlugin("Vault", ""), vault.resolve("vault.jar"));

        Outcome refused = shell.onFiles("assemble", output(), jar, "--add=" + vault);
        Outcome asked =
                shell.onFiles("assemble", output(), jar, "--add=" + vault, "--allow-secrets", "--include-config");

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("wd.keytab looks like a secret");
        assertThat(pluginsAfter(asked)).contains("vault", "write-freeze");
        assertThat(asked.out()).contains("write-freeze 1.2: your own");
        assertThat(unpack()).containsKeys("plugins/write-freeze/WriteFreeze.jar", "plugins/my vault/wd.keytab");
        assertThat(unpack().get("conf/wd-federation.yml").mode()).isEqualTo(0600);
        assertThat(Files.getPosixFilePermissions(archive()))
                .allMatch(bit -> bit.name().startsWith("OWNER"));
    }
}
