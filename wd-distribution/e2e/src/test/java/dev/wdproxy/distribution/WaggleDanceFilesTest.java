package dev.wdproxy.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WaggleDanceFilesTest {
    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension();

    final FakeMetastore a = proxy.fake("a", FakeMetastore.builder().database("main", db -> db.table("t")));
    final FakeMetastore b = proxy.fake(
            "b",
            FakeMetastore.builder()
                    .database("sales", db -> db.table("orders").table("secret"))
                    .database("logs_1")
                    .database("hr"));

    static String file(String name) throws IOException {
        return Resources.toString(
                Resources.getResource(WaggleDanceFilesTest.class, "waggle-dance-" + name + ".yml"), UTF_8);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bothFilesWorkUnchangedWithOneLineForTheKeysThatMeanNothing(boolean savedOnWindows) throws Exception {
        UnaryOperator<String> saved = text -> savedOnWindows ? "\uFEFF" + text.replace("\n", "\r\n") : text;
        Iface client = proxy.server(saved.apply(file("server")))
                .federation(saved.apply(file("federation")))
                .client();

        assertThat(client.get_all_databases())
                .containsExactly("default", "far_logs_1", "far_sales", "far_shop", "main");
        assertThat(client.get_all_tables("far_shop")).containsExactly("orders");
        assertThatThrownBy(() -> client.drop_table("far_sales", "orders", true)).hasMessageContaining("read-only");
        client.drop_table("main", "t", true);
        assertThat(proxy.log())
                .singleElement()
                .asString()
                .startsWith("INFO These keys have no meaning in wd")
                .contains(
                        "closeable-iface",
                        "management.endpoints.web.exposure.include",
                        "spring.main.banner-mode",
                        "server.tomcat.threads.max",
                        "disconnect_time_unit");
    }

    @Test
    void aKeyOfAPluginThatIsNotThereStopsTheStartNamingThePlugin() {
        proxy.server(
                        "waggledance.extensions.ratelimit.enabled: true",
                        "disabled-plugins: [glue, kerberos, mapped-tables, rate-limit]",
                        "configuration-properties: {hive.metastore.sasl.enabled: true}",
                        "managment.port: 1")
                .primary(
                        "a",
                        a.uri(),
                        "impersonation-enabled: true",
                        "read-only-glue-config: {glue-account-id: 012345678901}",
                        "mapped-tables: [{database: d, mapped-tables: [t]}]");

        assertThatThrownBy(proxy::start)
                .isInstanceOfSatisfying(
                        ConfigurationException.class,
                        e -> assertThat(e.problems())
                                .satisfiesExactly(
                                        line -> assertThat(line)
                                                .startsWith(
                                                        "federation.yml:4: primary-meta-store.impersonation-enabled: needs the plugin 'kerberos'"),
                                        line -> assertThat(line)
                                                .startsWith(
                                                        "federation.yml:5: primary-meta-store.read-only-glue-config: needs the plugin 'glue'"),
                                        line -> assertThat(line)
                                                .startsWith(
                                                        "federation.yml:6: primary-meta-store.mapped-tables: needs the plugin 'mapped-tables'"),
                                        line -> assertThat(line)
                                                .startsWith(
                                                        "server.yml:1: waggledance.extensions.ratelimit: needs the plugin 'rate-limit'"),
                                        line -> assertThat(line)
                                                .startsWith("server.yml:3")
                                                .endsWith("needs the plugin 'kerberos'"),
                                        line -> assertThat(line).startsWith("server.yml:4: unknown key 'managment'")));
    }

    @Test
    void aServerKeyInTheFederationFileTakesEffect() throws Exception {
        proxy.federation(
                "database-resolution: PREFIXED\nfederated-meta-stores: [{name: b, remote-meta-store-uris: '${b}'}]");

        assertThat(proxy.client().get_all_databases()).contains("b_sales");
    }
}
