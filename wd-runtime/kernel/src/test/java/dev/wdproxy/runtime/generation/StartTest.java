package dev.wdproxy.runtime.generation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.runtime.config.ConfigurationException;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().primary("a", "thrift://127.0.0.1:1");

    @Test
    void mistakesInBothFilesComeInOneReport() {
        proxy.server("prot: 1", "connection-pool:", "  max-connections: 0").federation("""
                primary-meta-store:
                  name: a
                  remote-metastore-uri: thrift://127.0.0.1:1
                federated-meta-stores:
                - name: A
                  remote-meta-store-uris: 127.0.0.1:1
                """);

        assertThatThrownBy(proxy::start)
                .isInstanceOfSatisfying(
                        ConfigurationException.class,
                        e -> assertThat(e.problems())
                                .containsExactly(
                                        "federation.yml:1: primary-meta-store.remote-meta-store-uris: is required",
                                        "federation.yml:3: unknown key 'remote-metastore-uri' in primary-meta-store; the nearest valid key is 'remote-meta-store-uris'",
                                        "federation.yml:5: federated-meta-stores[0].name: 'A' is already used at federation.yml:2",
                                        "federation.yml:5: federated-meta-stores[0].name: no plugin routes calls to it",
                                        "federation.yml:6: federated-meta-stores[0].remote-meta-store-uris: expected thrift://host:port, found '127.0.0.1:1'",
                                        "server.yml:1: unknown key 'prot'; the nearest valid key is 'port'",
                                        "server.yml:2: connection-pool: max-connections must be at least 1"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hive.metastore.sasl.enabled: true",
                "metastore.use.SSL: TRUE",
                "metastore.authentication: LDAP",
                "'[hive.metastore.use.SSL]': true"
            })
    void aSecuritySettingThatNobodyHonoursStopsTheStart(String setting) {
        proxy.server("configuration-properties:", "  " + setting);
        assertThatThrownBy(proxy::start)
                .hasMessageStartingWith("server.yml:2")
                .hasMessageContaining("no installed plugin provides this");

        proxy.server("configuration-properties: {hive.metastore.sasl.enabled: false}")
                .primary("a", "thrift://127.0.0.1:1", "configuration-properties: {" + setting + "}");
        assertThatThrownBy(proxy::start).hasMessageStartingWith("federation.yml:4");
    }

    @Test
    void whateverStartedIsClosedInReverseWhenALaterStartFails() {
        List<String> closed = new ArrayList<>();
        proxy.plugins(
                Plugins.named("a", context -> context.onStart(() -> context.onClose(() -> closed.add("a")))),
                Plugins.named("b", context -> context.onStart(() -> context.onClose(() -> closed.add("b")))),
                Plugins.named(
                        "c",
                        context -> context.onStart(() -> {
                            throw new IllegalStateException("no licence");
                        })));

        assertThatThrownBy(proxy::start).hasMessageContainingAll("plugin 'c' failed to start", "no licence");
        assertThat(closed).containsExactly("b", "a");
    }

    @Test
    void pluginsThatCannotBeOrderedOrThatBothRouteStopTheStart() {
        proxy.plugins(Plugins.named("a", context -> {}, "b"), Plugins.named("b", context -> {}, "a"));
        assertThatThrownBy(proxy::start).hasMessageContaining("contradict each other: [a, b]");

        Consumer<PluginContext> routes = context -> context.route((call, chain) -> chain.proceed(call));
        proxy.plugins(Plugins.named("a", routes), Plugins.named("b", routes));
        assertThatThrownBy(proxy::start).hasMessageContaining("'a' and 'b' both route");
    }

    @Test
    void aMistakenReloadLeavesTheOldChainInPlace() throws Exception {
        proxy.primary("a", FakeMetastore.builder());
        Iface client = proxy.client();

        assertThatThrownBy(proxy.server("disabled-plugins: [nothing]")::reload)
                .hasMessageContaining("'nothing' is not among the installed");
        assertThat(client.get_all_databases()).containsExactly("default");
    }
}
