package dev.wdproxy.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.wdproxy.runtime.DryRun;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.Plugins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of the manual's examples is valid, and is enough for a plugin that serves only authenticated callers. */
class AuthenticationExamplesTest {
    private static final String KEYSTORE =
            "configuration-properties:" + " {hive.metastore.keystore.path: k, hive.metastore.keystore.password: p}\n";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            security.md               | API tokens
            plugins/http-transport.md | JWTs on the HTTP ports
            plugins/kerberos.md       | SPNEGO on the HTTP ports
            plugins/tls.md            | Client certificates on the HTTP ports
            """)
    void theExampleTurnsOnAuthentication(String page, String heading, @TempDir Path home) throws IOException {
        Matcher example = Pattern.compile("(?s)# " + heading + "\n.*?```yaml\n(.*?)```")
                .matcher(Files.readString(Path.of("../../docs").resolve(page)));
        assertThat(example.find()).isTrue();
        // The tls page adds to the keystore of its earlier examples.
        String yaml = example.group(1)
                + (page.endsWith("tls.md") ? KEYSTORE : "")
                + "primary-meta-store: {name: a, remote-meta-store-uris: 'thrift://127.0.0.1:1'}";
        Map<String, String> variables = Map.of("ETL_TOKEN", "4f9c2a7be01d36c85b", "STORE_PASSWORD", "p");
        List<Plugin> plugins = new ArrayList<>();
        ServiceLoader.load(Plugin.class).forEach(plugins::add);
        plugins.add(Plugins.named(
                "door", context -> context.httpPort().handle("/door", (request, response) -> response.text("in"))));

        Sources sources = new Sources(List.of(Source.of(page, yaml)), Map.of(), Map.of(), variables);
        try (DryRun run = new DryRun(sources, plugins, home)) {
            assertThatCode(run::chain).doesNotThrowAnyException();
        }
    }
}
