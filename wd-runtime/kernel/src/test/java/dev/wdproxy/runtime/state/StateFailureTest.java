package dev.wdproxy.runtime.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.state.StateStore;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StateFailureTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension();

    /** Tells clients whatever the store has told it. */
    private static void configure(PluginContext context) {
        StateStore store = context.state();
        context.intercept(Stage.ADMIT, (call, chain) -> {
            try {
                if (call.targets().isEmpty()) {
                    store.refresh();
                } else {
                    store.compareAndSet("key", null, "value");
                }
            } catch (IOException e) {
                throw new ProxyException(String.valueOf(e.getMessage()), e);
            }
            return chain.proceed(call);
        });
    }

    @Test
    void aPluginHearsWhatFailedAndOnlyTheLogSaysWhereOnceForEachOutage() throws Exception {
        Plugin talkative = Plugins.named("talkative", StateFailureTest::configure);
        proxy.plugins(talkative).primary("main", FakeMetastore.builder());
        Iface client = proxy.client();
        Path lock = proxy.home().resolve("state/state.lock");

        for (int outage = 1; outage <= 2; outage++) {
            Files.deleteIfExists(lock);
            Files.createDirectory(lock);
            for (int call = 0; call < 3; call++) {
                assertThatThrownBy(() -> client.get_all_tables("default"))
                        .hasMessage(
                                "wd could not complete get_all_tables: the state store failed, so nothing has changed");
                client.get_all_databases();
            }
            assertThat(proxy.log())
                    .filteredOn(line -> line.startsWith("ERROR") && line.contains(lock.toString()))
                    .hasSize(outage);
            Files.delete(lock);
            client.get_all_tables("default");
        }

        Files.writeString(lock.resolveSibling("state.json"), "damaged");
        assertThatThrownBy(client::get_all_databases).hasMessageEndingWith(": the state store cannot be read");
        assertThat(proxy.log()).anyMatch(line -> line.contains("damaged at line 1"));
    }
}
