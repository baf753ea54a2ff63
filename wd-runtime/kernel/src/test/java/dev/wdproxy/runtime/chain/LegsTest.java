package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.Leg;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.Outcome;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LegsTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension();

    @Test
    void aLegThatAFanOutGaveUpOnIsSeenAsFailed() throws Exception {
        List<Leg> seen = new CopyOnWriteArrayList<>();
        Semaphore entered = new Semaphore(0);
        Semaphore released = new Semaphore(0);
        proxy.primary("a", FakeMetastore.builder());
        proxy.plugins(
                Plugins.at(Stage.OBSERVE, "observer", (call, chain) -> {
                    chain.fanOut(List.of(call.withTimeout(Duration.ofMillis(1))));
                    entered.acquireUninterruptibly();
                    seen.addAll(call.legs());
                    released.release();
                    return call.emptyListing();
                }),
                Plugins.at(Stage.CONNECT, "stuck", (call, chain) -> {
                    entered.release();
                    released.acquireUninterruptibly();
                    return chain.proceed(call);
                }));

        assertThat(proxy.client().get_all_databases()).isEmpty();

        assertThat(seen).extracting(Leg::outcome).containsExactly(Outcome.FAILED);
    }

    @Test
    void aWriteThatAFanOutGaveUpOnHasAnUnknownOutcomeAndAReadHasNot() throws Exception {
        List<Boolean> unknown = new CopyOnWriteArrayList<>();
        Semaphore released = new Semaphore(0);
        proxy.server("unguarded: true").primary("a", FakeMetastore.builder());
        proxy.plugins(context -> {
            Metastore primary = context.metastores().get(0);
            context.intercept(Stage.ROUTE, (call, chain) -> {
                try {
                    return chain.fanOut(List.of(call.to(primary).withTimeout(Duration.ofMillis(1))))
                            .get(0)
                            .get();
                } catch (MetastoreUnavailableException e) {
                    unknown.add(e.isOutcomeUnknown());
                    throw e;
                }
            });
            context.intercept(Stage.CONNECT, (call, chain) -> {
                released.acquireUninterruptibly();
                throw new ProxyException("too late");
            });
        });

        assertThatThrownBy(() -> proxy.client().drop_database("sales", true, true))
                .hasMessageEndingWith(MetastoreUnavailableException.OUTCOME_UNKNOWN);
        assertThatThrownBy(() -> proxy.client().get_database("sales")).hasMessageEndingWith("did not answer in time");

        released.release(2);
        assertThat(unknown).containsExactly(true, false);
    }
}
