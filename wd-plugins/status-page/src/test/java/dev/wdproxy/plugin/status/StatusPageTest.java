package dev.wdproxy.plugin.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.plugin.access.AccessControl;
import dev.wdproxy.plugin.resolver.DatabaseResolver;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.metrics.RuntimeStatus;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StatusPageTest {
    private static final String PREFIXED = "database-resolution: PREFIXED";

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().server(PREFIXED, "status-page.sample-interval: 100ms");

    final FakeMetastore a = proxy.primary(
            "a", FakeMetastore.builder().version(HiveVersion.V4_1), "access-control-type: READ_AND_WRITE_AND_CREATE");
    final FakeMetastore b = proxy.federated(
            "b", FakeMetastore.builder().version(HiveVersion.V2_3), "connection-pool.max-connections: 1");

    private Document page() throws Exception {
        return Jsoup.parse(proxy.http("/").body());
    }

    private List<String> row(int number) throws Exception {
        return page().select("tbody tr:nth-child(" + number + ") > *").eachText();
    }

    private String total(String name) throws Exception {
        return page().select("dt:contains(" + name + ") + dd").text();
    }

    private void awaitPoll() throws Exception {
        Threads.await(() -> !page().select(".note time").isEmpty());
    }

    @Test
    void showsEachMetastoreAndTheChain() throws Exception {
        awaitPoll();

        assertThat(row(1)).startsWith("a primary", "available", "4.1", "none", "read and write and create");
        assertThat(row(2)).startsWith("b", "available", "2.3", "b_", "read only");
        assertThat(page().select(".chain > li").eachText())
                .containsExactly(
                        "observe status-page",
                        "admit no plugin",
                        "route database-resolver",
                        "routed no plugin",
                        "guard access-control",
                        "shape no plugin",
                        "connect database-resolver");
        assertThat(page().select("#traffic").text()).contains("No recent calls");
    }

    @Test
    void showsNoPrefixWhereClientsSeeNone() throws Exception {
        proxy.server("database-resolution: MANUAL");

        assertThat(row(2).get(3)).isEqualTo("none");
    }

    @Test
    void aLookAtThePageFindsAnOutageAndTheVersionIsRemembered() throws Exception {
        awaitPoll();
        b.stop();

        Threads.await(() -> row(2).contains("unavailable"));

        assertThat(total("Metastores")).isEqualTo("1 of 2");
        proxy.reload();
        assertThat(row(2)).startsWith("b", "unavailable", "2.3");
    }

    @Test
    void doesNotWaitForAFrozenMetastoreAndShowsItsFullPool() throws Exception {
        proxy.server(PREFIXED, "connection-pool: {connect-timeout: 1h, wait-timeout: 1h}");
        b.onEveryCall().freeze();
        Iface client = proxy.client();
        Future<?> call = Threads.start(() -> client.get_database("b_default"));

        Threads.await(() -> row(2).contains("1 of 1 busy, 0 idle, 1 waiting"));

        assertThat(row(2)).startsWith("b", "not polled yet", "unknown");
        b.clearFaults();
        call.get();
    }

    @Test
    void callsAreCountedAndChartedThroughAReload() throws Exception {
        Iface client = proxy.client();
        client.get_database("default");
        assertThatThrownBy(() -> client.get_database("gone")).isInstanceOf(NoSuchObjectException.class);
        assertThatThrownBy(() -> client.drop_table("b_default", "t", true)).hasMessageContaining("refused");
        b.stop();
        assertThatThrownBy(() -> client.get_database("b_default")).hasMessageContaining("unavailable");
        Threads.await(() -> page().select("svg").size() == 3);

        proxy.reload();

        assertThat(page().select("svg").eachAttr("aria-label"))
                .hasSize(3)
                .first()
                .asString()
                .startsWith("Calls")
                .doesNotEndWith(" 0/s");
        assertThat(total("Calls")).isEqualTo("4");
        assertThat(total("Failed")).isEqualTo("1");
    }

    @Test
    void namesStayTextAndNoSecretShows() throws Exception {
        String name = "<img src=x>&amp;%s\"";
        proxy.federated("'" + name + "'", b.uri(), "database-prefix: c_", "configuration-properties: {k: hunter2}");
        a.on("get_database").fail(new MetaException("jdbc:mysql://db?password=hunter2"));
        awaitPoll();

        assertThat(row(1)).contains("unavailable");
        assertThat(row(3).get(0)).isEqualTo(name);
        assertThat(page().html()).doesNotContain("hunter2", "<img");
    }

    @Test
    void theRuntimeGivesAnObserverPlainSettingsAndNoSecret() {
        AtomicReference<PluginContext> context = new AtomicReference<>();
        Plugin observer = context::set;
        proxy.plugins(observer, new DatabaseResolver(), new AccessControl())
                .server(PREFIXED, "admin-token: hunter2-hunter2-hunter2", "configuration-properties: {k: hunter2}")
                .start();
        RuntimeStatus status = context.get().status();

        assertThat(status.setting("database-resolution")).contains("PREFIXED");
        assertThat(status.setting("admin-token")).isEmpty();
        assertThat(status.setting("configuration-properties")).isEmpty();
        assertThat(status.setting("no-such-key")).isEmpty();
    }

    @Test
    void isReadOnlyAndHasAStrictPolicy() throws Exception {
        HttpResponse<String> response = proxy.http("/");

        assertThat(response.headers().firstValue("Content-Type")).contains("text/html; charset=utf-8");
        assertThat(response.headers().firstValue("Content-Security-Policy").orElseThrow())
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe");
        assertThat(proxy.http("/", request -> request.POST(HttpRequest.BodyPublishers.noBody()))
                        .statusCode())
                .isEqualTo(405);
        assertThat(proxy.http("/other").statusCode()).isEqualTo(404);
    }

    @Test
    void movesWithTheContextPath() throws Exception {
        proxy.server(PREFIXED, "server.servlet.context-path: /wd");

        assertThat(proxy.http("/wd").body()).contains("<title>wd status");
        assertThat(proxy.http("/wd/").body()).contains("<title>wd status");
    }

    @Test
    void aSampleIntervalOfZeroIsRefused() {
        assertThatThrownBy(proxy.server("status-page.sample-interval: 0s")::start)
                .hasMessageContaining("server.yml:1")
                .hasMessageContaining("from 100ms to 1h");
    }
}
