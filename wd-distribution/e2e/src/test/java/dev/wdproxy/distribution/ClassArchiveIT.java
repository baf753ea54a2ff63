package dev.wdproxy.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code wd archive-classes}. Each test puts back what it changes, since they share one installation. */
@Tag("full")
class ClassArchiveIT {
    private static final String FROM_ARCHIVE = " source: shared objects file";

    static Installation installation;
    static Path archive;

    @TempDir
    Path folder;

    @BeforeAll
    static void install(@TempDir Path shared) throws Exception {
        // No space in the path: Java 17 would archive only its own classes.
        installation = Installation.unpack(shared);
        List<Path> before = list(installation.home());
        installation.archiveClasses(shared.resolve("log"));
        List<Path> added = list(installation.home()).stream()
                .filter(file -> !before.contains(file))
                .toList();
        assertThat(added).hasSize(1);
        archive = added.get(0);
    }

    @Test
    void serveLoadsTheRuntimeAndThePluginsFromIt() throws Exception {
        try (FakeMetastore fake = FakeMetastore.builder().database("sales").start()) {
            WdConfig config = WdConfig.write(
                    folder, "", "primary-meta-store: {name: a, remote-meta-store-uris: '" + fake.uri() + "'}");
            try (RunningWd wd = installation.serve(config, "-Xmx256m", "-Xlog:class+load:file=classes");
                    ThriftClient client = ThriftClient.connect(wd.port())) {
                assertThat(client.get_all_databases()).contains("sales");
                assertThat(wd.process().terminate()).isIn(0, 143);
            }
        }
        assertThat(Files.readString(folder.resolve("classes")))
                .contains(".Listener" + FROM_ARCHIVE, ".DatabaseResolver" + FROM_ARCHIVE);
    }

    @Test
    void aTruncatedOrCorruptOneIsIgnored() throws Exception {
        byte[] whole = Files.readAllBytes(archive);
        byte[] corrupt = whole.clone();
        Arrays.fill(corrupt, whole.length / 4, whole.length / 2, (byte) 1);

        assertIgnoredWhile(archive, Arrays.copyOf(whole, whole.length / 2));
        assertIgnoredWhile(archive, corrupt);
    }

    @Test
    void itIsIgnoredOnceAJarHasChangedEvenWithTheSameSizeAndTime() throws Exception {
        Path jar = installation.home().resolve("lib/wd-wire-" + Build.version() + ".jar");
        byte[] changed = Files.readAllBytes(jar);
        // The time in the first entry's header, which nothing reads.
        changed[10] ^= 1;

        assertIgnoredWhile(jar, changed);
    }

    @Test
    void itIsIgnoredWhereAnotherUserCouldChangeIt() throws Exception {
        for (Path exposed : List.of(archive, installation.home())) {
            Set<PosixFilePermission> before = Files.getPosixFilePermissions(exposed);
            Files.setPosixFilePermissions(exposed, PosixFilePermissions.fromString("rwxrwxr-x"));
            try {
                assertThat(usesArchive("")).isFalse();
            } finally {
                Files.setPosixFilePermissions(exposed, before);
            }
        }
    }

    @Test
    void javaOptsThatConflictWithItWin() throws Exception {
        assertThat(usesArchive("")).isTrue();
        assertThat(usesArchive("-XX:-UseCompressedOops")).isFalse();
        assertThat(usesArchive("-Xshare:off")).isFalse();
    }

    @Test
    void theJvmLogsThatTheEnvironmentAsksForAreStillWritten() throws Exception {
        for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")) {
            ProcessBuilder command = wd("--version");
            command.environment().put(variable, "-Xlog:class+load:file=" + variable);
            Child.run("wd", command, folder.resolve("log"));

            assertThat(Files.readString(folder.resolve(variable))).contains(".cli.Main" + FROM_ARCHIVE);
        }
    }

    @Test
    void helpAndMistakenArgumentsLeaveItAlone() throws Exception {
        FileTime written = Files.getLastModifiedTime(archive);
        for (String argument : List.of("--help", "--version", "--server-config=wd.yml", "now")) {
            Path log = folder.resolve("log");
            Process process = wd("archive-classes", argument)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();

            assertThat(process.waitFor()).as(argument).isEqualTo(argument.equals("--help") ? 0 : 64);
            assertThat(Files.readString(log)).contains("Usage: wd archive-classes");
            assertThat(Files.getLastModifiedTime(archive)).isEqualTo(written);
        }
    }

    @Test
    void anInstallationWithoutTheRouterGetsOneToo() throws Exception {
        Installation small = Installation.unpack(folder);
        for (Path plugin : list(small.home().resolve("plugins"))) {
            Files.move(plugin, folder.resolve(plugin.getFileName()));
        }

        small.archiveClasses(folder.resolve("log"));

        assertThat(list(small.home())).anyMatch(file -> file.toString().endsWith(".jsa"));
    }

    private ProcessBuilder wd(String... arguments) {
        ProcessBuilder command =
                new ProcessBuilder(installation.home().resolve("bin/wd").toString()).directory(folder.toFile());
        command.command().addAll(List.of(arguments));
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return command;
    }

    private void assertIgnoredWhile(Path file, byte[] content) throws Exception {
        byte[] before = Files.readAllBytes(file);
        FileTime time = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(Files.write(file, content), time);
        try {
            assertThat(usesArchive("")).isFalse();
        } finally {
            Files.setLastModifiedTime(Files.write(file, before), time);
        }
    }

    /** Runs a command, which must succeed and print just its own output either way. */
    private boolean usesArchive(String javaOptions) throws Exception {
        String script = installation.home().resolve("bin/wd").toString();
        ProcessBuilder command =
                new ProcessBuilder("sh", "-c", "exec \"$0\" --version 2>errors", script).directory(folder.toFile());
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        command.environment().put("JAVA_OPTS", "-Xlog:class+load:file=classes " + javaOptions);
        Child.run("wd", command, folder.resolve("log"));
        assertThat(folder.resolve("log")).hasContent("wd " + Build.version());
        return Files.readString(folder.resolve("classes")).contains(".cli.Main" + FROM_ARCHIVE);
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }
}
