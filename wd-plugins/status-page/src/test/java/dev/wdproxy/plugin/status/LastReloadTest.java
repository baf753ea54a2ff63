package dev.wdproxy.plugin.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.spi.metrics.RuntimeStatus.Reload;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class LastReloadTest {
    private static Document draw(boolean applied, String... messages) {
        return Jsoup.parse(LastReload.draw(Optional.of(new Reload(Instant.now(), applied, List.of(messages))))
                .markup());
    }

    @Test
    void aRefusalShowsPlacesAndNoneOfWhatTheMessagesQuote() {
        Document page = draw(
                false,
                "/etc/wd/federation.yml:12: latency: 'hunter2' is no number",
                "/etc/wd/federation.yml:12: name: 'a/hunter2.yml:3: ' is taken",
                "/etc/wd/<i>server.yml: not YAML: hunter2",
                "plugin 'x' failed to start: jdbc:mysql://root/hunter2:3306: refused",
                "plugin 'x' broke\nhunter2:1: more");

        assertThat(page.select("li").eachText()).containsExactly("federation.yml:12", "<i>server.yml");
        assertThat(page.text()).contains("Refused", "5 mistakes");
        assertThat(page.html()).doesNotContain("hunter2", "/etc");
    }

    @Test
    void anAppliedReloadSaysWhereARestartIsNeeded() {
        assertThat(draw(true, "server.yml:3: port: needs a restart").text())
                .contains("Applied", "1 key that needs a restart", "server.yml:3");
        assertThat(draw(true).text()).matches("Applied \\d+ s ago.");
    }

    @Test
    void aServiceThatFailedToStartIsNotShownAsAKey() {
        assertThat(draw(true, "the service of plugin 'door' failed to start: hunter2")
                        .text())
                .contains("Applied", "1 change that is not in effect")
                .doesNotContain("restart", "hunter2");
    }
}
