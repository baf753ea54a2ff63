package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.runtime.KernelExtension;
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
    void aNameDoesNotDecideTheSideOfTheRouter() throws Exception {
        proxy.plugins(
                link(Stage.ROUTE, "a"),
                link(Stage.ROUTED, "b"),
                router(),
                link(Stage.ROUTE, "y"),
                link(Stage.ROUTED, "z"));

        proxy.client().get_all_databases();

        assertThat(seen).containsExactly("a unrouted", "y unrouted", "b main", "z main");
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
