package dev.wdproxy.runtime.listener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.Rejection;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RejectionsTest {
    final List<Rejection> heard = new CopyOnWriteArrayList<>();

    @RegisterExtension
    final ServerExtension proxy = new ServerExtension()
            .plugins(
                    Plugins.named(
                            "broken",
                            context -> context.onRejection(rejection -> {
                                throw new IllegalStateException("a fault");
                            })),
                    Plugins.named("observer", context -> context.onRejection(heard::add)));

    final FakeMetastore primary = proxy.primary("a", FakeMetastore.builder());

    @Test
    void eachMessageThatMissesTheChainIsReportedOnceAndNoOther() throws Exception {
        proxy.server("clients.max-request-size: 64KB", "spill: {threshold: 1KB, max-size: 1KB}");
        byte[] mistyped = {TType.I32, 0, 1, 0, 0, 0, 1, 0};
        byte[] noSuchType = {99, 0, 1, 0};

        assertThatThrownBy(() -> proxy.rawClient().call("get_tabel", new byte[1]))
                .hasMessageContaining("get_tabel");
        assertThatThrownBy(() -> proxy.rawClient().call("get_table", mistyped)).isInstanceOf(MetaException.class);
        assertThatThrownBy(() -> proxy.rawClient().call("get_tables", noSuchType))
                .isInstanceOf(MetaException.class);
        assertThatThrownBy(() -> proxy.client("alice").get_databases("x".repeat(100_000)))
                .isInstanceOf(MetaException.class);
        assertThatThrownBy(() -> proxy.client("bob").get_databases("x".repeat(30_000)))
                .isInstanceOf(MetaException.class);
        assertThatThrownBy(() -> proxy.client().drop_database("default", true, true))
                .hasMessageContaining("refused");

        assertThat(heard)
                .map(rejection -> rejection.caller().user().orElse("-") + " "
                        + rejection.operation().map(Operation::name).orElse("-") + " " + rejection.reason())
                .containsExactly(
                        "- - UNKNOWN_METHOD",
                        "- get_table MALFORMED",
                        "- get_tables MALFORMED",
                        "alice get_databases TOO_LARGE",
                        "bob get_databases NO_ROOM");
        assertThat(proxy.log()).contains("ERROR Plugin 'broken' failed while observing a rejected call");
        assertThat(primary.receivedCalls()).isEmpty();
    }
}
