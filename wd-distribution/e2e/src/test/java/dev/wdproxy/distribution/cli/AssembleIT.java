package dev.wdproxy.distribution.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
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
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged wd assembles the six core plugins, and the result runs. */
class AssembleIT {
    private static final List<String> CORE =
            List.of("access-control", "database-resolver", "mapped-tables", "metrics", "name-mapping", "ssh-tunnel");

    @Test
    void theCorePluginsComeToUnder50MbAndServe(@TempDir Path folder) throws Exception {
        try (FakeMetastore primary = FakeMetastore.builder().database("sales").start()) {
            WdConfig config = WdConfig.write(folder, "graphite.prefix: draws-a-warning", """
                    primary-meta-store: {name: primary, remote-meta-store-uris: '%s'}
                    """.formatted(primary.uri()));
            Path script = Installation.unpack(folder.resolve("full")).home().resolve("bin/wd");
            Path log = folder.resolve("command.log");
            String plugins = "--plugins=" + String.join(",", CORE);
            Child.run("wd assemble", Installation.script(script, config, "assemble", "-o", "core.tgz", plugins), log);
            Child.run("tar", new ProcessBuilder("tar", "-xzf", "core.tgz").directory(folder.toFile()), log);
            Installation core = new Installation(folder.resolve("wd-" + Build.version()));

            assertThat(core.home().resolve("plugins").toFile().list()).containsExactlyInAnyOrderElementsOf(CORE);
            assertThat(size(core.home())).isLessThan(50_000_000);
            assertThat(size(core.home().resolve("lib"))).isLessThan(45_000_000);
            assertThat(new ObjectMapper()
                            .readTree(core.home().resolve("manifest.json").toFile())
                            .findValuesAsText("version"))
                    .hasSize(1 + CORE.size())
                    .containsOnly(Build.version());
            try (RunningWd wd = core.serve(config);
                    ThriftClient client = ThriftClient.connect(wd.port())) {
                assertThat(client.get_all_databases()).contains("sales");

                Process check = Installation.script(
                                core.home().resolve("bin/wd"), config, "check", "--connect", "--json")
                        .redirectError(log.toFile())
                        .start();
                JsonNode report =
                        new ObjectMapper().readTree(check.getInputStream().readAllBytes());

                assertThat(check.waitFor()).as("%s", report).isZero();
                assertThat(report.at("/connections/servers/0/metastore").asText())
                        .isEqualTo("primary");
                assertThat(log).content().contains("graphite.prefix is set");
            }
        }
    }

    private static long size(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }
}
