package dev.wdproxy.runtime.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.server.Server;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("full")
class JettyLoadingTest {
    @AutoClose
    final FakeMetastore metastore = FakeMetastore.builder().start();

    @Test
    void withHttpOffNoClassOfJettyIsLoaded(@TempDir Path home) throws Exception {
        Path log = home.resolve("classes.txt");
        Process wd = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Xlog:class+load",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WithoutHttp.class.getName(),
                        home.toString(),
                        metastore.uri())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();

        assertThat(wd.waitFor()).isZero();
        List<String> loaded = Files.readAllLines(log);
        assertThat(loaded.stream().filter(line -> line.contains(HttpPorts.class.getName())))
                .isNotEmpty();
        assertThat(loaded.stream().filter(line -> line.contains(" org.eclipse.jetty.")))
                .isEmpty();
    }

    public static final class WithoutHttp {
        private WithoutHttp() {}

        public static void main(String[] arguments) {
            String yaml = """
                    port: 0
                    bind-address: 127.0.0.1
                    server.port: -1
                    primary-meta-store: {name: a, remote-meta-store-uris: '%s'}
                    """.formatted(arguments[1]);
            try (Server server = Server.start(Sources.of(Source.of("f.yml", yaml)), List.of(), Path.of(arguments[0]))) {
                server.listenHttp();
            }
        }
    }
}
