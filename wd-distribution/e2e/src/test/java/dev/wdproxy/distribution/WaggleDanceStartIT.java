package dev.wdproxy.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.Database;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged wd, started as Waggle Dance is. */
class WaggleDanceStartIT {
    @TempDir
    Path folder;

    @Test
    void theOldCommandServesAndACreatedDatabaseIsStillWritableAfterAKill() throws Exception {
        Installation installation = Installation.unpack(folder.resolve("opt"));
        WdConfig config = new WdConfig(folder);
        try (FakeMetastore a = FakeMetastore.builder().start();
                FakeMetastore b = FakeMetastore.builder().start()) {
            String federation = WaggleDanceFilesTest.file("federation")
                    .replace("READ_AND_WRITE_ON_DATABASE_WHITELIST", "READ_AND_WRITE_AND_CREATE_ON_DATABASE_WHITELIST");
            Files.writeString(config.server(), WaggleDanceFilesTest.file("server"));
            Files.writeString(config.federation(), federation);
            ProcessBuilder command = Installation.script(
                    installation.home().resolve("bin/waggle-dance.sh"),
                    config,
                    "--bind-address=127.0.0.1",
                    "--server.address=127.0.0.1",
                    "--endpoint.port=0");
            command.environment().putAll(Map.of("A", a.uri(), "B", b.uri(), "THRIFT_PORT", "0"));

            try (RunningWd wd = RunningWd.start(command, folder.resolve("first.log"));
                    ThriftClient client = ThriftClient.connect(wd.port())) {
                String http = "http://127.0.0.1:"
                        + wd.process()
                                .awaitLog(Pattern.compile("HTTP port (\\d+)\\D"))
                                .group(1);
                assertThat(get(http + "/actuator/health")).isEqualTo("{\"status\":\"UP\"}");
                assertThat(get(http + "/actuator/prometheus")).contains("application=\"my-proxy\"");
                wd.process().awaitLog(Pattern.compile("wd: Listening on"));

                client.create_database(new Database("fresh", null, null, Map.of()));
                wd.process().handle().destroyForcibly();
                wd.process().awaitExit();
            }
            // Waggle Dance also takes the files' names from the environment and from system properties.
            command.command().removeIf(argument -> argument.contains("-config="));
            command.environment()
                    .putAll(Map.of(
                            "SERVER_CONFIG",
                            config.server().toString(),
                            "JAVA_OPTS",
                            "-Dfederation-config=" + config.federation()));
            try (RunningWd wd = RunningWd.start(command, folder.resolve("second.log"));
                    ThriftClient client = ThriftClient.connect(wd.port())) {
                client.drop_database("fresh", true, true);
            }

            assertThat(a.direct().get_all_databases()).containsExactly("default");
            assertThat(config.federation()).hasContent(federation);
        }
    }

    private static String get(String url) throws IOException {
        try (InputStream in = URI.create(url).toURL().openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
