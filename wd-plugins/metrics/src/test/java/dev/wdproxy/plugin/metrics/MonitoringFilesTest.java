package dev.wdproxy.plugin.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import dev.wdproxy.runtime.config.Source;
import dev.wdproxy.runtime.config.Sources;
import dev.wdproxy.runtime.server.Server;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.yaml.snakeyaml.Yaml;

/** Holds every series, label and label value in the shipped dashboard and alert rules against a real scrape. */
class MonitoringFilesTest {
    private static final Path FOLDER = Path.of("../../wd-distribution/src/archive/monitoring");
    private static final Set<String> ADDED_BY_PROMETHEUS = Set.of("job", "instance");
    private static final Set<String> NO_SERIES_OF_WD = Set.of("up", "and", "or", "unless", "sum", "min", "max");
    private static final String GROUPING = "\\b(?:by|on|without|ignoring) *\\(([^)]*)\\)";

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().server("database-resolution: PREFIXED");

    final FakeMetastore primary = proxy.primary("a", FakeMetastore.builder());

    private Scrape scrape;

    @BeforeEach
    void makeEverySeriesAppear() throws Exception {
        proxy.federated("b", FakeMetastore.builder()).stop();
        proxy.client().get_all_databases();
        primary.on("get_all_databases").times(1).fail(new MetaException("JDO: its database has gone"));
        proxy.client().get_all_databases();
        assertThatThrownBy(() -> proxy.rawClient().call("nothing", new byte[1])).isInstanceOf(TException.class);
        Threads.await(() -> Scrape.of(proxy).find("wd_metastore_available").size() == 2);
        scrape = Scrape.of(proxy);
    }

    @Test
    void theDashboardUsesWhatIsExported() throws Exception {
        JsonNode dashboard = new ObjectMapper().readTree(Files.readString(FOLDER.resolve("grafana-dashboard.json")));

        assertThat(dashboard.findParents("expr"))
                .hasSizeGreaterThanOrEqualTo(dashboard.get("panels").size())
                .allSatisfy(target -> check(
                        target.get("expr").asText(),
                        groups("\\{\\{ *(\\w+)", target.get("legendFormat").asText())));
        assertThat(dashboard.at("/templating/list"))
                .filteredOn(variable -> variable.get("type").asText().equals("query"))
                .isNotEmpty()
                .allSatisfy(variable -> {
                    MatchResult query = find(
                                    "label_values\\((.*), (\\w+)\\)",
                                    variable.get("query").asText())
                            .get(0);
                    check(query.group(1), List.of(query.group(2)));
                });
    }

    @Test
    void theRulesUseWhatIsExported() throws Exception {
        Object yaml = new Yaml().load(Files.readString(FOLDER.resolve("prometheus-alerts.yml")));
        JsonNode rules = new ObjectMapper().valueToTree(yaml);

        assertThat(rules.findValuesAsText("alert")).contains("WdReloadRefused");
        assertThat(rules.findParents("expr"))
                .allSatisfy(rule -> check(
                        rule.get("expr").asText(),
                        groups("\\$labels\\.(\\w+)", rule.get("annotations").toString())));
    }

    @Test
    void theGaugeOfTheReloadAlertStaysDownUntilTheFileIsMended() throws Exception {
        String good = "primary-meta-store: {name: a, remote-meta-store-uris: '" + primary.uri() + "'}\n";
        Path file = Files.writeString(
                proxy.home().resolve("wd.yml"),
                good + "port: 0\nbind-address: 127.0.0.1\nserver: {port: 0, address: 127.0.0.1}\n");
        String whole = Files.readString(file);
        try (Server wd = Server.start(
                Sources.of(Source.of(file)),
                List.of(new Metrics()),
                proxy.home().resolve("own"))) {
            URL metrics = URI.create(
                            "http://127.0.0.1:" + wd.listenHttp().get(0).getPort() + "/metrics")
                    .toURL();
            String gauge = "wd_config_last_reload_applied{application=\"waggle-dance\",} ";
            assertThat(Resources.toString(metrics, UTF_8)).contains(gauge + "1.0");

            Files.writeString(file, whole + "no-such-key: 1\n");
            Threads.await(() -> Resources.toString(metrics, UTF_8).contains(gauge + "0.0"));

            Files.writeString(file, whole);
            Threads.await(() -> Resources.toString(metrics, UTF_8).contains(gauge + "1.0"));
        }
    }

    @Test
    void theCheckFindsEachKindOfMistake() {
        for (String wrong : List.of(
                "rate(wd_call_total[5m])",
                "wd_calls_total{metastore=~\"$any\"}",
                "wd_calls_total{outcome=\"broken\"}",
                "sum by (metastore) (wd_calls_total)",
                "sum by (outcome) (wd_calls_total)")) {
            assertThatThrownBy(() -> check(wrong, List.of("operation")), wrong).isInstanceOf(AssertionError.class);
        }
        check("sum by (operation) (rate(wd_calls_total{outcome=\"failed\"}[5m]))", List.of("operation"));
    }

    /** Checks a query, and the labels that a legend or a message takes from its result. */
    private void check(String query, List<String> shown) {
        List<String> grouped = new ArrayList<>();
        groups(GROUPING, query).forEach(list -> grouped.addAll(groups("(\\w+)", list)));
        String bare = query.replaceAll(GROUPING, "").replaceAll("\\[[^]]*]", "");
        List<MatchResult> selectors = find("\\b([a-zA-Z_]\\w*+)(?! *\\()(\\{[^}]*})?", bare).stream()
                .filter(selector -> !NO_SERIES_OF_WD.contains(selector.group(1)))
                .toList();
        assertThat(selectors).as(query).isNotEmpty();
        for (MatchResult selector : selectors) {
            List<Scrape.Series> found = scrape.find(selector.group(1));
            assertThat(found).as("%s in %s", selector.group(1), query).isNotEmpty();
            Set<String> labels = new HashSet<>(ADDED_BY_PROMETHEUS);
            labels.addAll(found.get(0).labels().keySet());
            assertThat(labels).as(query).containsAll(grouped).containsAll(shown);
            for (MatchResult matcher : find("(\\w+) *[=!]~?=? *\"([^\"]*)\"", selector.group())) {
                assertThat(labels).as(query).contains(matcher.group(1));
                if (!matcher.group(2).startsWith("$")) {
                    assertThat(found)
                            .as(query)
                            .anyMatch(one -> one.labels().get(matcher.group(1)).matches(matcher.group(2)));
                }
            }
        }
        groups("\\bby *\\(([^)]*)\\)", query)
                .forEach(kept -> assertThat(groups("(\\w+)", kept)).as(query).containsAll(shown));
    }

    private static List<String> groups(String regex, String text) {
        return find(regex, text).stream().map(match -> match.group(1)).toList();
    }

    private static List<MatchResult> find(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().toList();
    }
}
