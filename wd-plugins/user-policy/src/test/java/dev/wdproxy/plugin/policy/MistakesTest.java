package dev.wdproxy.plugin.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MistakesTest extends Estate {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {allow: [read], users: [a], metastores: [lak]}    | no metastore is named 'lak'; there are main, lake
            {allow: [read], users: [a], metastores: []}       | metastores: is empty
            {allow: [read], users: [a], databases: []}        | databases: is empty
            {allow: [read], users: [a], tables: }             | tables: is empty
            {allow: [read], users: [a], networks: ''}         | networks: is empty
            {allow: [read], groups: [], networks: ['::1']}    | groups: is empty
            {deny: [read], users: [~], networks: ['::1']}     | users: is empty
            {deny: [], users: [a]}                            | deny: is empty
            {allow: [read], deny: [drop], users: [a]}         | either allow or deny
            {allow: [read], databases: [sales]}               | give users, groups or networks
            {allow: [select], users: [a]}                     | select
            {deny: [read], groups: [staf]}                    | 'staf' is not among user-policy.groups
            {deny: [read], users: ['svc_*']}                  | the only wildcard
            {deny: [read], users: [a], tables: ['*']}         | write .* for any run
            {deny: [read], users: [a], table: [t]}            | table
            {deny: [read], networks: [localhost]}             | expected a network
            """)
    void aMistakenRuleStopsTheStartAtItsLine(String rule, String reason) {
        rules("{allow: [read], users: [alice]}", rule);

        assertThatThrownBy(proxy::start).hasMessageContainingAll("server.yml:5", reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{rules: []}", "{rules: [{allow: [read], users: [alice]}]}"})
    void thePolicyCannotBeDroppedWithItsPlugin(String policy) {
        proxy.server("disabled-plugins: [user-policy]", "user-policy: " + policy);

        assertThatThrownBy(proxy::start).hasMessageContaining("unknown key 'user-policy'");
    }

    @Test
    void withNoRuleThereIsNoAccessAndWithNoKeyThereIsNoPolicy() throws Exception {
        proxy.server("database-resolution: PREFIXED", "user-policy: {}");
        assertThat(as("alice").get_all_databases()).isEmpty();

        proxy.server("database-resolution: PREFIXED");
        proxy.reload();
        assertThat(proxy.client("bob").get_all_databases()).contains("sales");
    }

    @Test
    void aRuleInAClientsNameIsWarnedOf() {
        rules("{deny: [read], users: [alice], databases: [lake_logs]}");
        proxy.start();

        assertThat(proxy.log()).anyMatch(line -> line.contains("'lake_logs' does not cover 'logs' of 'lake'"));
    }

    @Test
    void aMetastoreThatARuleNamesCanBeRemovedThroughTheAdminApi() throws Exception {
        proxy.server(
                "database-resolution: PREFIXED",
                "admin-token: a-token-that-is-long-enough",
                "user-policy: {rules: [{allow: [read], users: [alice], metastores: [lake]}]}");
        assertThat(as("alice").get_all_databases()).contains("lake_logs");

        HttpResponse<String> response = proxy.http(
                "/api/admin/federations/lake",
                request -> request.DELETE().header("Authorization", "Bearer a-token-that-is-long-enough"));

        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        assertThat(as("alice").get_all_databases()).isEmpty();
        proxy.stop();
        assertThat(as("alice").get_all_databases()).isEmpty();
    }
}
