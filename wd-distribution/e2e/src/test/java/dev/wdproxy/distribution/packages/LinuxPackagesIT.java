package dev.wdproxy.distribution.packages;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The DEB and the RPM keep the same promises. Neither is installed: each is unpacked into a folder. */
@DisabledIfSystemProperty(named = "quick", matches = ".*", disabledReason = "-Dquick builds neither package")
class LinuxPackagesIT {
    private static final String UNIT = "/usr/lib/systemd/system/wd.service";
    private static final List<String> CONFIGURATION =
            List.of("/etc/default/wd", "/etc/wd/log4j2.xml", "/etc/wd/wd-federation.yml", "/etc/wd/wd-server.yml");

    enum Format {
        DEB,
        RPM
    }

    static Map<Format, Unpacked> packages;
    static Path archive;

    @TempDir
    Path folder;

    @BeforeAll
    static void unpack(@TempDir Path shared) throws Exception {
        packages = Map.of(
                Format.DEB, Unpacked.deb(shared.resolve("deb")), Format.RPM, Unpacked.rpm(shared.resolve("rpm")));
        archive = Installation.unpack(shared.resolve("archive")).home();
    }

    @ParameterizedTest
    @EnumSource
    void holdsExactlyTheArchivesFiles(Format format) throws IOException {
        Path home = packages.get(format).file("/usr/share/wd");

        assertThat(files(home)).contains(Path.of("lib/THIRD-PARTY.txt")).isEqualTo(files(archive));
        for (Path file : files(archive)) {
            assertThat(Files.mismatch(home.resolve(file), archive.resolve(file)))
                    .as("%s", file)
                    .isEqualTo(-1);
        }
        assertThat(packages.get(format).file("/usr/bin/wd").toRealPath())
                .isEqualTo(home.resolve("bin/wd").toRealPath());
    }

    @ParameterizedTest
    @EnumSource
    void theServiceOwnsOnlyItsStateAndLogsAndOthersCannotReadItsConfiguration(Format format) {
        Unpacked unpacked = packages.get(format);
        Map<String, String> folders =
                Map.of("/etc/wd", "root:wd 750", "/var/lib/wd", "wd:wd 700", "/var/log/wd", "wd:wd 750");

        assertThat(unpacked.access).containsAllEntriesOf(folders).containsKey(UNIT);
        unpacked.access.forEach((path, access) -> {
            if (CONFIGURATION.contains(path)) {
                assertThat(access).as(path).isEqualTo("root:wd 640");
            } else if (!folders.containsKey(path) && !Files.isSymbolicLink(unpacked.file(path))) {
                boolean executable = Files.isDirectory(unpacked.file(path)) || path.startsWith("/usr/share/wd/bin/");
                assertThat(access).as(path).isEqualTo(executable ? "root:root 755" : "root:root 644");
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void anUpgradeKeepsEveryFileInEtc(Format format) throws IOException {
        Unpacked unpacked = packages.get(format);

        assertThat(unpacked.kept).containsExactlyElementsOf(CONFIGURATION);
        assertThat(files(unpacked.file("/etc"))).hasSameSizeAs(CONFIGURATION);
    }

    @ParameterizedTest
    @EnumSource
    void takesJava17OrLater(Format format) {
        assertThat(packages.get(format).requirements).containsPattern("java-?17.*(\\||or) java-?21.*(\\||or) java-?25");
    }

    @ParameterizedTest
    @EnumSource
    void scriptsParse(Format format) throws Exception {
        Map<String, String> scripts = packages.get(format).scripts;

        assertThat(scripts).containsOnlyKeys("preinst", "postinst", "prerm", "postrm");
        for (String script : scripts.values()) {
            Child.run("sh", new ProcessBuilder("sh", "-n", "-c", script), folder.resolve("log"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void createsTheUserUnlessItExists(Format format) throws Exception {
        assertThat(preinst(format, "exit 2"))
                .containsSubsequence("groupadd --system wd\n", "useradd --system --gid wd", "nologin", " wd\n");
        assertThat(preinst(format, "exit 0")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theUnitIsConfinedAndOutwaitsTheDrain(Format format) throws IOException {
        Properties unit = properties(packages.get(format).file(UNIT));

        assertThat(unit)
                .containsEntry("User", "wd")
                .containsEntry("EnvironmentFile", "-/etc/default/wd")
                .containsEntry("NoNewPrivileges", "yes")
                .containsEntry("ProtectSystem", "strict")
                .containsEntry("StateDirectory", "wd")
                .containsEntry("StateDirectoryMode", "0700")
                .containsEntry("LogsDirectory", "wd");
        assertThat(Integer.parseInt(unit.getProperty("TimeoutStopSec")))
                .isGreaterThan(Defaults.number("thrift-server-stop-timeout-val-in-seconds"));
        for (String limit : List.of("LimitNOFILE", "TasksMax")) {
            assertThat(Integer.parseInt(unit.getProperty(limit)))
                    .isGreaterThan(Defaults.number("clients.max-connections"));
        }
    }

    @ParameterizedTest
    @EnumSource
    void theUnitsCommandServesRotatesItsLogsAndStopsCleanly(Format format) throws Exception {
        Unpacked unpacked = format == Format.DEB ? Unpacked.deb(folder) : Unpacked.rpm(folder);
        Properties unit = properties(unpacked.file(UNIT));
        Path logs = unpacked.file("/var/log/wd");
        edit(unpacked.file("/etc/wd/log4j2.xml"), "100MB", "64KB");
        Files.writeString(logs.resolve("wd.log"), "old\n".repeat(20_000));
        Files.writeString(logs.resolve("audit.jsonl"), "{}\n".repeat(30_000));
        edit(unpacked.file("/etc/wd/wd-server.yml"), "state-dir: ", "audit-log: {}\nstate-dir: " + folder);

        try (FakeMetastore fake = FakeMetastore.builder().database("scratch").start();
                FakeMetastore other = FakeMetastore.builder().database("sales").start()) {
            edit(unpacked.file("/etc/wd/wd-federation.yml"), "thrift://primary.example.com:9083", fake.uri());
            edit(unpacked.file("/etc/wd/wd-federation.yml"), "thrift://legacy.example.com:9083", other.uri());
            try (Child wd = Child.start("wd", execStart(unpacked, unit), folder.resolve("journal"));
                    ThriftClient client = ThriftClient.connect(awaitPort(wd, logs.resolve("wd.log")))) {
                assertThat(client.get_all_databases()).contains("scratch", "sales");

                assertThat(wd.terminate()).isEqualTo(Integer.parseInt(unit.getProperty("SuccessExitStatus")));
                assertThat(wd.log()).doesNotContain("INFO", "ERROR");
            }
        }
        assertThat(logs.toFile().list())
                .containsExactlyInAnyOrder("wd.log", "wd.log.1.gz", "audit.jsonl", "audit.jsonl.1.gz");
        assertThat(logs.resolve("wd.log")).content().contains("Stopped").doesNotContain("old\n");
        assertThat(logs.resolve("audit.jsonl")).content().contains("get_all_databases");
    }

    /** The unit's command and environment, moved to where the package lies, on free ports. */
    private ProcessBuilder execStart(Unpacked unpacked, Properties unit) throws IOException {
        List<String> command = new ArrayList<>();
        for (String word : Splitter.on(' ').split(unit.getProperty("ExecStart"))) {
            command.add(word.replaceFirst("(^|=)/", "$1" + Matcher.quoteReplacement(folder + "/")));
        }
        command.addAll(List.of("--port=0", "--server.port=0", "--spill.dir=" + folder));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(unpacked.file(unit.getProperty("WorkingDirectory")).toFile());
        Map<String, String> environment = builder.environment();
        properties(unpacked.file("/etc/default/wd"))
                .forEach((name, value) -> environment.put((String) name, ((String) value).replace("\"", "")));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("LOGS_DIRECTORY", unpacked.file("/var/log/wd").toString());
        return builder;
    }

    private static int awaitPort(Child wd, Path log) throws Exception {
        Pattern listening = Pattern.compile("Listening on thrift://127\\.0\\.0\\.1:(\\d+)\\D");
        while (wd.handle().isAlive()) {
            Matcher line = listening.matcher(readIfPresent(log));
            if (line.find()) {
                return Integer.parseInt(line.group(1));
            }
            Thread.sleep(25);
        }
        throw wd.failure("ended");
    }

    private static String readIfPresent(Path log) throws IOException {
        try {
            return Files.readString(log);
        } catch (NoSuchFileException beingRotated) {
            return "";
        }
    }

    /** Runs the script with nothing but stand-ins on its PATH, and returns what it asked of them. */
    private String preinst(Format format, String getent) throws Exception {
        String echo = "echo \"${0##*/} $*\"";
        for (var tool :
                Map.of("getent", getent, "groupadd", echo, "useradd", echo).entrySet()) {
            Path file = Files.writeString(folder.resolve(tool.getKey()), "#!/bin/sh\n" + tool.getValue() + "\n");
            assertThat(file.toFile().setExecutable(true)).isTrue();
        }
        String script = packages.get(format).scripts.get("preinst");
        Child.run(
                "preinst", new ProcessBuilder("env", "PATH=" + folder, "/bin/sh", "-c", script), folder.resolve("log"));
        return Files.readString(folder.resolve("log"));
    }

    private static void edit(Path file, String from, String to) throws IOException {
        String text = Files.readString(file);
        assertThat(text).contains(from);
        Files.writeString(file, text.replace(from, to));
    }

    private static Properties properties(Path file) throws IOException {
        try (Reader reader = Files.newBufferedReader(file)) {
            Properties properties = new Properties();
            properties.load(reader);
            return properties;
        }
    }

    private static List<Path> files(Path root) throws IOException {
        try (Stream<Path> all = Files.walk(root)) {
            return all.filter(Files::isRegularFile)
                    .map(root::relativize)
                    .sorted()
                    .toList();
        }
    }
}
