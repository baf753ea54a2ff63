package dev.wdproxy.runtime.generation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.UserCheck;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.Database;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PublicationsTest {
    @RegisterExtension
    final KernelExtension wd = new KernelExtension();

    final FakeMetastore primary = wd.primary("a", FakeMetastore.builder());

    private static Plugin publishing(String name) {
        return Plugins.named(name, context -> context.publish("names", String.class, name));
    }

    @Test
    void aLookUpFindsEarlierAndLaterPluginsOfItsOwnChain() {
        List<Supplier<List<String>>> byChain = new ArrayList<>();
        Plugin reader = Plugins.named("m", context -> byChain.add(context.lookUp("names", String.class)));
        wd.plugins(publishing("z"), reader, publishing("a")).start();

        wd.server("disabled-plugins: [a]").reload();
        wd.server("disabled-plugins: [a, z]").reload();

        assertThat(byChain).map(Supplier::get).containsExactly(List.of("a", "z"), List.of("z"), List.of());
    }

    @Test
    void publishedCodeHasItsOwnersClassLoaderAndItsOwnExceptions() throws Exception {
        List<Supplier<List<UserCheck>>> found = new ArrayList<>();
        List<ClassLoader> seen = new ArrayList<>();
        wd.plugins(
                        Plugins.named("reader", context -> found.add(context.lookUp("checks", UserCheck.class))),
                        Plugins.named("writer", context -> {
                            context.publish("database", Database.class, new Database());
                            context.publish("checks", UserCheck.class, user -> {
                                seen.add(Thread.currentThread().getContextClassLoader());
                                throw new CallRefusedException("no");
                            });
                        }))
                .start();
        UserCheck check = found.get(0).get().get(0);

        ClassLoader outer = Thread.currentThread().getContextClassLoader();
        Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
        try {
            assertThatThrownBy(() -> check.requireAccess("ann")).isInstanceOf(CallRefusedException.class);
            seen.add(Thread.currentThread().getContextClassLoader());
        } finally {
            Thread.currentThread().setContextClassLoader(outer);
        }

        assertThat(seen).containsExactly(Plugins.class.getClassLoader(), ClassLoader.getPlatformClassLoader());
        assertThat(found.get(0).get()).contains(check);
    }

    @Test
    void aUserCheckCombinesThoseOfLaterPluginsToo() throws Exception {
        List<UserCheck> combined = new ArrayList<>();
        List<String> asked = new ArrayList<>();
        wd.plugins(
                        Plugins.named("a", context -> combined.add(context.userCheck())),
                        Plugins.named("b", context -> context.addUserCheck(user -> asked.add("b " + user))),
                        Plugins.named("c", context -> context.addUserCheck(user -> asked.add("c " + user))))
                .start();

        combined.get(0).requireAccess("ann");

        assertThat(asked).containsExactly("b ann", "c ann");
    }

    @Test
    void whatCannotWorkStopsTheStartWithItsCause() {
        assertRefused(
                context -> context.publish("x", Own.class, new Own()), "'x' cannot pass a " + Own.class.getName());
        assertRefused(context -> context.publish("x", Object.class, new Own()), "own class loader");
        assertRefused(context -> context.lookUp("x", Own.class), "own class loader");
        assertRefused(
                context -> context.lookUp("names", Runnable.class), "plugin 'a' uses 'names' for a java.lang.String");
        assertRefused(
                context ->
                        assertThat(context.lookUp("names", String.class).get()).isEmpty(),
                "once every plugin is configured");
    }

    private void assertRefused(Consumer<PluginContext> configure, String cause) {
        wd.plugins(publishing("a"), Plugins.named("b", configure));

        assertThatThrownBy(wd::start).hasMessageContainingAll("plugin 'b' failed to start", cause);
    }

    private record Own() {}
}
