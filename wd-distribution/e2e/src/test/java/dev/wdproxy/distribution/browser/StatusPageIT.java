package dev.wdproxy.distribution.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Build;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged wd's status page in a real browser. It leaves screenshots in target/status-page. */
@Tag("full")
class StatusPageIT {
    private static final String HOSTILE = "</bdi></th>\"><img src=x onerror=alert(1)><script>alert(2)</script>&lt;%s";

    static Installation installation;

    @TempDir
    Path folder;

    @AutoClose
    final FakeMetastore warehouse = start(HiveVersion.V4_1);

    @AutoClose
    final FakeMetastore marketing = start(HiveVersion.V3_1);

    @AutoClose
    final FakeMetastore legacy = start(HiveVersion.V2_3);

    @AutoClose
    RunningWd wd;

    @AutoClose
    Chromium browser;

    WdConfig config;
    String url;

    @BeforeAll
    static void install(@TempDir Path shared) throws Exception {
        installation = Installation.unpack(shared);
    }

    private static FakeMetastore start(HiveVersion version) {
        return FakeMetastore.builder().version(version).database("sales").start();
    }

    private void serve(String thirdName) throws Exception {
        browser = new Chromium(folder);
        config = WdConfig.write(
                folder, "database-resolution: PREFIXED\nstatus-page.sample-interval: 250ms", """
                primary-meta-store:
                  name: warehouse
                  remote-meta-store-uris: %s
                  access-control-type: READ_AND_WRITE_AND_CREATE
                federated-meta-stores:
                  - name: marketing
                    remote-meta-store-uris: %s
                  - name: '%s'
                    database-prefix: old_
                    remote-meta-store-uris: %s
                """.formatted(
                                warehouse.uri(), marketing.uri(), thirdName, legacy.uri()));
        wd = installation.serve(config);
        String port =
                wd.process().awaitLog(Pattern.compile("HTTP port (\\d+)\\D")).group(1);
        url = "http://127.0.0.1:" + port + "/";
        browser.open(url);
        awaitText("dl", "3 of 3");
    }

    private String text(String selector) throws Exception {
        return browser.evaluate("document.querySelector('" + selector + "').innerText")
                .asText();
    }

    private void awaitText(String selector, String part) throws Exception {
        Threads.await(() -> text(selector).contains(part));
    }

    private void assertFitsAPhone() throws Exception {
        browser.emulate(360, "dark");
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(360);
    }

    /** A breach of the policy, or a script's error, would be in the browser's log. */
    private void assertSelfContained() {
        assertThat(browser.events("Network.requestWillBeSent", "/request/url"))
                .contains(url)
                .isSubsetOf(url, "data:,");
        assertThat(browser.events("Log.entryAdded", "/entry/text")).isEmpty();
        assertThat(browser.events("Runtime.exceptionThrown", "/exceptionDetails/text"))
                .isEmpty();
    }

    @Test
    void followsTrafficAnOutageARefusedEditAndTheEndOfWd() throws Exception {
        serve("legacy");
        assertThat(text("#traffic")).contains("No recent calls");

        Files.writeString(
                config.federation(), Files.readString(config.federation()) + "    access-control-type: hunter2\n");
        try (ThriftClient client = ThriftClient.connect(wd.port())) {
            callUntil(client, "#reload", "Refused", true);
            callUntil(client, "#traffic", "Latency", true);
            legacy.stop();
            callUntil(client, "dl", "2 of 3", false);
        }

        assertThat(text("tbody tr:last-child"))
                .containsSubsequence("legacy", "unavailable", "2.3", "old_", "read only");
        assertThat(text("#reload")).contains("wd-federation.yml:11").doesNotContain("hunter2");
        assertThat(text("dl")).containsSubsequence("Last reload", "refused");
        assertThat(text("#chain")).containsSubsequence("status-page", "database-resolver", "access-control");
        assertThat(browser.evaluate("[...document.querySelectorAll('svg')]"
                                + ".filter(svg => svg.querySelector('.line').getBBox().height > 0).length")
                        .asInt())
                .isEqualTo(3);
        Path pictures = Files.createDirectories(Build.target().resolve("status-page"));
        String background = "getComputedStyle(document.body).backgroundColor";
        browser.emulate(1180, "light");
        assertThat(browser.evaluate(background).asText()).isEqualTo("rgb(244, 245, 247)");
        browser.screenshot(pictures.resolve("desktop.png"));
        assertFitsAPhone();
        assertThat(browser.evaluate(background).asText()).isEqualTo("rgb(17, 21, 26)");
        browser.screenshot(pictures.resolve("phone.png"));
        assertSelfContained();

        wd.close();
        awaitText("#stale", "wd does not answer");
    }

    private void callUntil(ThriftClient client, String selector, String part, boolean legacyIsUp) throws Exception {
        Threads.await(() -> {
            for (int i = 0; i < 10; i++) {
                client.get_database("sales");
                client.get_all_tables("marketing_sales");
            }
            assertThatThrownBy(() -> client.get_database("gone")).isInstanceOf(NoSuchObjectException.class);
            if (legacyIsUp) {
                assertThatThrownBy(() -> client.drop_table("old_sales", "t", true))
                        .hasMessageContaining("refused");
            } else {
                for (int i = 0; i < 3; i++) {
                    assertThatThrownBy(() -> client.get_database("old_sales")).hasMessageContaining("unavailable");
                }
            }
            return text(selector).contains(part);
        });
    }

    @Test
    void namesFromOperatorsClientsAndBackendsStayText() throws Exception {
        serve(HOSTILE);
        marketing.on("getVersion").answer(arguments -> HOSTILE);
        marketing.on("get_database").fail(new MetaException(HOSTILE));
        try (ThriftClient client = ThriftClient.connect(wd.port())) {
            // A user's name ends at its first slash.
            client.set_ugi(HOSTILE.replace("/", ""), List.of(HOSTILE));
            assertThatThrownBy(() -> client.get_database("marketing_" + HOSTILE))
                    .hasMessageContaining("alert(1)");
        }
        awaitText("dl", "2 of 3");

        assertThat(text("tbody tr:last-child th")).isEqualTo(HOSTILE);
        assertThat(text("main")).containsOnlyOnce("alert(1)");
        assertThat(browser.evaluate("document.querySelectorAll('main img, main script').length")
                        .asInt())
                .isZero();
        assertFitsAPhone();
        assertSelfContained();

        // Had markup got in, the policy would still have stopped it.
        browser.evaluate("document.body.append("
                + "Object.assign(document.createElement('script'), {text: 'window.ran = true'}))");
        assertThat(browser.evaluate("'ran' in window").asBoolean()).isFalse();
    }
}
