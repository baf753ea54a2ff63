package com.example;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.naming.Visibility;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VisibleTablesTest {
    /** Nobody sees the table "secret", and only alice sees the database "hr". */
    private static final Plugin RIGHTS = Plugins.at(Stage.GUARD, "rights", (call, chain) -> {
        boolean isAlice = call.caller().isAuthenticated()
                && call.caller().user().orElseThrow().equals("alice");
        return Visibility.proceed(
                call,
                chain,
                target -> !"secret".equals(target.table())
                        && (isAlice || !target.database().equals("hr")));
    });

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension()
            .plugins(new VisibleTables(), RIGHTS)
            .server(
                    "api-tokens:",
                    "- {user: alice, token: alice-0123456789abcdef}",
                    "- {user: bob, token: bob-0123456789abcdef}");

    final FakeMetastore primary = proxy.primary(
            "main",
            FakeMetastore.builder()
                    .database("hr", db -> db.table("pay"))
                    .database("sales", db -> db.table("orders").table("secret")));

    private HttpResponse<String> tablesOf(String user) throws Exception {
        return proxy.http(
                "/tables", request -> request.header("Authorization", "Bearer " + user + "-0123456789abcdef"));
    }

    @Test
    void eachUserGetsTheTablesThatTheyMaySee() throws Exception {
        assertThat(tablesOf("alice").body()).isEqualTo("""
                [{"database":"hr","table":"pay"},{"database":"sales","table":"orders"}]""");
        assertThat(tablesOf("bob").body()).isEqualTo("""
                [{"database":"sales","table":"orders"}]""");
        assertThat(proxy.http("/tables").statusCode()).isEqualTo(401);
        assertThat(tablesOf("mallory").statusCode()).isEqualTo(401);
        assertThat(proxy.http(
                                "/tables",
                                request -> request.header("Authorization", "Bearer bob-0123456789abcdef")
                                        .POST(BodyPublishers.ofString("{}")))
                        .statusCode())
                .isEqualTo(405);
    }

    @Test
    void awkwardNamesSurviveAndAnOutageIsNotAnEmptyList() throws Exception {
        String name = "a\"b\\c\nd</script>ö😀";
        primary.on("get_table_meta").answer(arguments -> List.of(new TableMeta("sales", name, "EXTERNAL_TABLE")));

        assertThat(new ObjectMapper().readTree(tablesOf("bob").body()).findValuesAsText("table"))
                .containsExactly(name);

        primary.stop();
        assertThat(tablesOf("bob").statusCode()).isEqualTo(503);
    }
}
