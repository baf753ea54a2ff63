package dev.wdproxy.plugin.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.cli.Main;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class StatusCommandTest {
    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().plugins(new StatusPage()).server("admin-token: s3cret");

    @TempDir
    Path home;

    private String status(String... more) {
        StringWriter text = new StringWriter();
        String[] arguments = Stream.concat(
                        Stream.of("status", "--federation-config=" + home.resolve("wd.yml")), Stream.of(more))
                .toArray(String[]::new);
        System.setProperty("wd.home", home.toString());
        try {
            return "exit " + Main.run(new PrintWriter(text), new PrintWriter(text), arguments) + "\n" + text;
        } finally {
            System.clearProperty("wd.home");
        }
    }

    @Test
    void showsTheRunningWdsMetastores() throws Exception {
        FakeMetastore main = proxy.primary("main", FakeMetastore.builder().version(HiveVersion.V4_1));
        Path jar = Files.createDirectories(home.resolve("plugins/status-page")).resolve("plugin.jar");
        assertThat(ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "-cf", jar.toString(), "-C", "target/classes", "."))
                .isZero();
        Files.writeString(home.resolve("wd.yml"), """
                admin-token: s3cret
                server.port: %d
                primary-meta-store: {name: main, remote-meta-store-uris: '%s'}
                """.formatted(
                        proxy.httpAddresses().get(0).getPort(), main.uri()));

        Threads.await(() -> status().contains("main: available"));

        assertThat(status("MAIN")).startsWith("exit 0\nClients: 0").contains("main: available, Hive 4.1");
        assertThat(status("other")).startsWith("exit 64").contains("no such metastore; it has [main]");
        assertThat(proxy.http("/api/status-page/report").statusCode()).isEqualTo(401);

        main.close();
        Threads.await(() -> status().startsWith("exit 3\nClients"));
        assertThat(status()).contains("main: unavailable");
        assertThat(status("--json"))
                .startsWith("exit 3\n{")
                .contains("\"exitCode\" : 3", "metastore 'main' is unavailable", "\"state\" : \"UNAVAILABLE\"");
        assertThat(status("--json", "other")).startsWith("exit 64\n{").contains("no such metastore");
    }
}
