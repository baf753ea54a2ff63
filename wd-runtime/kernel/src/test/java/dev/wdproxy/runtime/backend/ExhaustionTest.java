package dev.wdproxy.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reservation;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.connect.Abilities;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A lack of memory is never taken for a plugin's fault. */
class ExhaustionTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().server("unguarded: true", "memory: {budget: 10MB}");

    final FakeMetastore fake = proxy.primary("a", FakeMetastore.builder());

    @Test
    void aCallThatCannotBeReadInItsServersCatalogIsRefusedForLackOfRoom() throws Exception {
        AtomicBoolean isFull = new AtomicBoolean();
        fake.defaultCatalog("spark");
        proxy.plugins(Plugins.at(Stage.GUARD, "guard", (call, chain) -> {
            Abilities server = chain.abilities(call);
            try {
                while (true) {
                    Reservation unused = call.reserve(50_000);
                }
            } catch (ProxyException full) {
                isFull.set(true);
            }
            throw new AssertionError(
                    "there was room for " + call.assuming(server).catalog());
        }));
        GetTablesRequest request = new GetTablesRequest("default");
        request.setTblNames(Collections.nCopies(10_000, "t"));

        assertThatThrownBy(() -> proxy.client().get_table_objects_by_name_req(request))
                .hasMessageContaining("one call may use");
        assertThat(isFull).isTrue();
    }

    @Test
    void aBackgroundReadThrowsTheErrorThatAPluginsFutureHasWrapped() throws Exception {
        OutOfMemoryError error = new OutOfMemoryError("unable to create native thread");
        AtomicReference<Iface> reader = new AtomicReference<>();
        proxy.plugins(context -> {
            reader.set(context.reader(context.metastores().get(0), Duration.ofMinutes(1)));
            context.intercept(Stage.CONNECT, Action.GET_DATABASE, (call, chain) -> {
                throw new CompletionException(error);
            });
        });
        proxy.start();

        assertThatThrownBy(() -> reader.get().get_database("default")).isSameAs(error);
    }
}
