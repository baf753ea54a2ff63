package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.runtime.backend.TcpDialer;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.connect.MetastoreUris;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An entry whose URI stays the same can still lead to another metastore, as when its tunnel changes. */
class RepointedEntryTest {
    private static final String OWNS_FILES = "external.table.purge";

    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().server("unguarded: true");

    private volatile FakeMetastore behindTunnel;

    private void tunnelAndProtectHr(PluginContext context) {
        Metastore entry = context.metastores().get(0);
        MetastoreUris.Address target = new MetastoreUris.Address("127.0.0.1", behindTunnel.port());
        context.dialWith(entry, (address, timeout) -> new TcpDialer().dial(target, timeout));
        context.leadsTo(entry, target.toString());
        context.intercept(Stage.GUARD, (call, chain) -> {
            if (call.writes() && call.targets().get(0).database().equals("hr")) {
                throw new CallRefusedException("hr is read-only");
            }
            return chain.proceed(call);
        });
    }

    @Test
    void theLocationCheckForgetsTheFoldersOfTheOldMetastore() throws Exception {
        FakeMetastore old = proxy.fake("old", FakeMetastore.builder().database("play", db -> db.table("seed")));
        Table table =
                old.direct().get_table_req(new GetTableRequest("play", "seed")).getTable();
        String folder = old.direct().get_database("play").getLocationUri() + "/pay";
        table.setTableName("pay");
        table.putToParameters(OWNS_FILES, "true");
        table.getSd().setLocation(folder);
        FakeMetastore next = proxy.fake(
                "next",
                FakeMetastore.builder()
                        .database("play")
                        .database(
                                "hr",
                                db -> db.table(
                                        "salaries",
                                        seed -> seed.location(folder).parameter(OWNS_FILES, "true"))));
        behindTunnel = old;
        proxy.primary("main", "thrift://127.0.0.1:1").plugins(Plugins.named("tunnel", this::tunnelAndProtectHr));
        proxy.client().create_table(table);

        behindTunnel = next;
        proxy.reload();

        assertThatThrownBy(() -> proxy.client().create_table(table)).hasMessageContaining("overlaps");
        assertThat(next.direct().get_all_tables("play")).isEmpty();
    }
}
