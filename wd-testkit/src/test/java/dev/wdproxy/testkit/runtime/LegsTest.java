package dev.wdproxy.testkit.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wdproxy.spi.Leg;
import dev.wdproxy.spi.Outcome;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LegsTest {
    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension();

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
}
