package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.Snapshot;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SnapshotTest {
    private static final String LONG_TEXT = "x".repeat(1 << 20);

    @RegisterExtension
    final KernelExtension proxy = new KernelExtension();

    private final FakeMetastore fake =
            proxy.primary("a", FakeMetastore.builder().database("sales", db -> db.parameter("text", LONG_TEXT)));

    @Test
    void aSpilledReplyOutlastsItsCallUnderTheCallAsAKey() throws Exception {
        Map<Snapshot, Snapshot> kept = new ConcurrentHashMap<>();
        AtomicLong spilled = new AtomicLong();
        Iface client = proxy.plugins(Plugins.at(Stage.SHAPE, "keep", (call, chain) -> {
                    if (!kept.containsKey(call.snapshot())) {
                        kept.put(call.snapshot(), chain.proceed(call).snapshot());
                        spilled.addAndGet(proxy.start().spilledBytes());
                    }
                    return call.replyWith(kept.get(call.snapshot()));
                }))
                .client();
        Database first = client.get_database("sales");
        assertThat(spilled).hasPositiveValue();
        Threads.await(() -> proxy.start().spilledBytes() == 0);

        assertThat(client.get_database("SALES")).isEqualTo(first);
        assertThat(first.getParameters()).containsEntry("text", LONG_TEXT);
        // The same bytes, for another operation.
        assertThat(client.get_all_tables("sales")).isEmpty();
        assertThat(fake.receivedCalls()).hasSize(2);
    }

    @Test
    void onlyAReplyToTheSameOperationCanBeGivenAgain() throws Exception {
        Iface client = proxy.plugins(Plugins.at(Stage.SHAPE, "echo", (call, chain) -> call.replyWith(call.snapshot())))
                .client();

        assertThatThrownBy(() -> client.get_database("sales")).hasMessageContaining("plugin 'echo' failed");
    }
}
