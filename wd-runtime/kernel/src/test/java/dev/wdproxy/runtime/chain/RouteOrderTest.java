package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RouteOrderTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension();

    final FakeMetastore main = proxy.primary("main", FakeMetastore.builder());
    final List<String> seen = new CopyOnWriteArrayList<>();

    private Plugin link(Stage stage, String name, String... runsAfter) {
        Interceptor noting = (call, chain) -> {
            seen.add(name + " " + call.metastore().map(Metastore::name).orElse("unrouted"));
            return chain.proceed(call);
        };
        return Plugins.at(stage, name, noting, runsAfter);
    }

    private static Plugin router() {
        return Plugins.named(
                "m",
                context -> context.route((call, chain) ->
                        chain.proceed(call.to(context.metastores().get(0)))));
    }

    @Test
    void theStageRoutedIsBehindTheRouterWhateverThePluginsName() throws Exception {
        proxy.plugins(link(Stage.ROUTED, "a"), link(Stage.ROUTE, "b"), router(), link(Stage.ROUTED, "z"));

        proxy.client().get_all_databases();

        assertThat(seen).containsExactly("b unrouted", "a main", "z main");
    }

    /** Released plugins rely on this order. Ahead of the router, an alias would get past the refusal. */
    @Test
    void aRouteLinkWhoseNameFollowsTheRoutersSeesTheMetastoresNames() {
        Plugin aliasing = Plugins.named(
                "m",
                context -> context.route((call, chain) -> chain.proceed(call.renameDatabases(alias -> "default")
                        .to(context.metastores().get(0)))));
        proxy.plugins(aliasing, Plugins.at(Stage.ROUTE, "z", (call, chain) -> {
            if (call.targets().get(0).database().equals("default")) {
                throw new CallRefusedException("not that one");
            }
            return chain.proceed(call);
        }));

        assertThatThrownBy(() -> proxy.client().get_database("alias")).hasMessageContaining("z: not that one");
    }

    @Test
    void aRouteLinkThatDeclaresThatItFollowsTheRouterStaysBehindIt() throws Exception {
        proxy.plugins(
                router(),
                link(Stage.ROUTE, "a", "m"),
                link(Stage.ROUTED, "views", "m"),
                link(Stage.ROUTE, "b", "views"));

        proxy.client().get_all_databases();

        assertThat(seen).containsExactly("a main", "views main", "b main");
    }

    @Test
    void withoutARouterTheStageBehindItSeesThePrimary() throws Exception {
        proxy.plugins(link(Stage.ROUTED, "a"), link(Stage.ROUTE, "b"));

        proxy.client().get_all_databases();

        assertThat(seen).containsExactly("b unrouted", "a main");
    }
}
