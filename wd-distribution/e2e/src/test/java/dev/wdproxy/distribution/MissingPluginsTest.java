package dev.wdproxy.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.runtime.Proxy;
import dev.wdproxy.runtime.config.PluginHints;
import dev.wdproxy.runtime.config.PluginHints.Feature;
import dev.wdproxy.runtime.config.UnownedKeys;
import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The runtime knows no plugin by name. It learns the names from the table that the build generates. */
class MissingPluginsTest {
    private static final Pattern LITERAL = Pattern.compile("\"[^\"]*\"|\\{@code [^}]*}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            user-policy: {}                                    | user-policy: needs the plugin 'user-policy'
            audit-log: {}                                      | audit-log: needs the plugin 'audit-log'
            primary-meta-store.cache: {}                       | cache: needs the plugin 'cache'
            primary-meta-store.mapped-databases: []            | needs the plugin 'database-resolver'
            server.ssl.key-store: /k.p12                       | server.ssl: needs the plugin 'tls'
            configuration-properties.metastore.use.SSL: true   | it needs the plugin 'tls'
            configuration-properties.metastore.sasl.enabled: 1 | it needs the plugin 'kerberos'
            configuration-properties.metastore.authentication: JWT               | it needs the plugin 'kerberos' or 'http-transport'
            configuration-properties.metastore.client.auth.mode: JWT             | it needs the plugin 'kerberos' or 'http-transport'
            configuration-properties.metastore.server.thrift.transport.mode: http | it needs the plugin 'http-transport'
            configuration-properties.metastore.client.thrift.transport.mode: http | it needs the plugin 'http-transport'
            federated-meta-stores: [{name: b}]                 | no plugin routes calls to it; install database-resolver
            """)
    void theMistakeNamesThePlugin(String yaml, String hint) {
        assertThatThrownBy(() -> embed(yaml).close()).hasMessageContaining(hint);
    }

    @Test
    void aMissingPluginsKeyMayBeOff() {
        try (Proxy proxy =
                embed("audit-log:\nprimary-meta-store.partition-pushdown: {enabled: false, batch-size: 5}")) {
            assertThatThrownBy(() -> proxy.client(Caller.INTERNAL).drop_database("d", false, false))
                    .hasMessageContaining("install access-control, or allow them all");
        }
    }

    @Test
    void eachFeatureHasItsPlugin() {
        assertThat(Arrays.stream(Feature.values()).flatMap(feature -> PluginHints.providerOf(feature).stream()))
                .containsExactly("database-resolver", "access-control", "read-replica", "hive-compat");
    }

    /** Without the table, such a key would be accepted and do nothing. */
    @Test
    void noPluginsKeyIsHiddenUnderOneThatIsIgnored() throws IOException {
        List<List<String>> builtIn = rows(Resources.getResource(UnownedKeys.class, "waggle-dance-keys.txt"));

        assertThat(rows(Resources.getResource(PluginHints.RESOURCE)))
                .isNotEmpty()
                .noneMatch(key -> builtIn.stream()
                        .filter(row -> row.get(0).equals(key.get(0)))
                        .filter(row -> (key.get(1) + ".").startsWith(row.get(1) + ".")
                                || row.get(1).startsWith(key.get(1) + "."))
                        .limit(1)
                        .anyMatch(row -> row.get(2).equals("IGNORED")));
    }

    @Test
    void noShippedPluginIsNamedInTheKernelOrTheModulesBelowIt() throws IOException {
        List<String> names = ServiceLoader.load(Plugin.class).stream()
                .map(provider -> provider.get().name())
                .toList();
        assertThat(names).contains("cache", "database-resolver");
        // A name of one word is also a plain word, so it counts only in quotes or beside "plugin".
        String all = String.join("|", names);
        String compound = String.join(
                "|", names.stream().filter(name -> name.contains("-")).toList());
        Pattern inQuotes = word(all);
        Pattern anywhere = word(compound + "|(plugin|install) '?(" + all + ")|(" + all + ")'? plugin");

        List<String> found = new ArrayList<>();
        for (String module : List.of("kernel", "wire", "config", "backend", "locations")) {
            try (Stream<Path> files = Files.walk(Build.module().resolveSibling("wd-runtime/" + module + "/src/main"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    Files.readAllLines(file).stream()
                            // One of Waggle Dance's keys has given a plugin its name.
                            .filter(line -> !line.startsWith("metastore mapped-tables "))
                            .filter(line -> (file.toString().endsWith(".java") ? anywhere : inQuotes)
                                            .matcher(line)
                                            .find()
                                    || LITERAL.matcher(line)
                                            .results()
                                            .anyMatch(text -> inQuotes.matcher(text.group())
                                                    .find()))
                            .forEach(line -> found.add(file.getFileName() + ": " + line.strip()));
                }
            }
        }
        assertThat(found).isEmpty();
    }

    private static Pattern word(String alternatives) {
        return Pattern.compile("(?<![\\w-])(" + alternatives + ")(?![\\w-])");
    }

    private static List<List<String>> rows(URL table) throws IOException {
        return Resources.readLines(table, UTF_8).stream()
                .filter(line -> line.matches("(server|metastore) .*"))
                .map(Splitter.on(' ')::splitToList)
                .toList();
    }

    private static Proxy embed(String yaml) {
        return Proxy.embed("primary-meta-store: {name: a, remote-meta-store-uris: 'thrift://127.0.0.1:1'}\n" + yaml);
    }
}
