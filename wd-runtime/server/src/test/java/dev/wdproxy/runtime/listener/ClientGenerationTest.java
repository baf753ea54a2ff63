package dev.wdproxy.runtime.listener;

import static dev.wdproxy.spi.operation.ClientGeneration.BEFORE_HIVE_4;
import static dev.wdproxy.spi.operation.ClientGeneration.HIVE_4;
import static dev.wdproxy.spi.operation.ClientGeneration.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.ClientGeneration;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.sample.RawClient;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.hive.metastore.api.GetDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByFilterRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_fields_args;
import org.apache.thrift.TSerializer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClientGenerationTest {
    @RegisterExtension
    final ServerExtension proxy = new ServerExtension();

    /** As a side call of each call reported it. */
    final List<ClientGeneration> seen = new CopyOnWriteArrayList<>();

    @BeforeEach
    void watch() {
        proxy.primary("a", FakeMetastore.builder());
        proxy.plugins(
                Plugins.at(Stage.ADMIT, "asker", (call, chain) -> {
                    chain.client(call).get_database("default");
                    return call.reply(null);
                }),
                Plugins.at(Stage.CONNECT, "watcher", (call, chain) -> {
                    seen.add(call.clientGeneration());
                    return chain.proceed(call);
                }));
    }

    private ClientGeneration of(ThrowingCallable call) {
        seen.clear();
        Throwable unused = catchThrowable(call);
        assertThat(seen).hasSize(1);
        return seen.get(0);
    }

    private static GetTableRequest tableRequest() {
        GetTableRequest request = new GetTableRequest("d", "t");
        request.setCatName("hive");
        return request;
    }

    @Test
    void theFirstCallOnAConnectionShowsItByItsMethod() {
        assertThat(of(() -> proxy.client().get_partitions_by_filter("@hive#d", "t", "", (short) -1)))
                .isEqualTo(BEFORE_HIVE_4);
        assertThat(of(() -> proxy.client().get_partitions_by_filter_req(new GetPartitionsByFilterRequest())))
                .isEqualTo(HIVE_4);
        assertThat(of(() -> proxy.client().get_all_tables("d"))).isEqualTo(UNKNOWN);
    }

    @Test
    void aMissingCatalogShowsAnOlderClientAndAMarkerShowsNothing() {
        assertThat(of(() -> proxy.client().drop_table_with_environment_context("d", "t", true, null)))
                .isEqualTo(BEFORE_HIVE_4);
        assertThat(of(() -> proxy.client().drop_table_with_environment_context("@hive#d", "t", true, null)))
                .isEqualTo(UNKNOWN);
    }

    @Test
    void aTableRequestShowsItByItsFields() throws Exception {
        GetTableRequest ofHive3 = tableRequest();
        ofHive3.unsetEngine();
        byte[] names = new TSerializer().serialize(new get_fields_args("d", "t"));

        assertThat(of(() -> proxy.client().get_table_req(tableRequest()))).isEqualTo(HIVE_4);
        assertThat(of(() -> proxy.client().get_table_req(ofHive3))).isEqualTo(BEFORE_HIVE_4);
        assertThat(of(() -> proxy.client().get_table_req(new GetTableRequest("d", "t"))))
                .isEqualTo(UNKNOWN);
        try (RawClient hive2 = new RawClient(proxy.port())) {
            assertThat(of(() -> hive2.call("get_table", names))).isEqualTo(BEFORE_HIVE_4);
        }
    }

    @Test
    void aConnectionRemembersItUntilItHasShownBoth() throws Exception {
        Iface client = proxy.client();

        assertThat(of(() -> client.get_database_req(new GetDatabaseRequest()))).isEqualTo(HIVE_4);
        assertThat(of(() -> client.get_all_tables("d"))).isEqualTo(HIVE_4);
        assertThat(of(() -> proxy.client().get_all_tables("d"))).isEqualTo(UNKNOWN);
        assertThat(of(() -> client.get_database("d"))).isEqualTo(BEFORE_HIVE_4);
        assertThat(of(() -> client.get_all_tables("d"))).isEqualTo(UNKNOWN);
        assertThat(of(() -> client.get_table_req(tableRequest()))).isEqualTo(HIVE_4);
        assertThat(of(() -> client.get_all_tables("d"))).isEqualTo(UNKNOWN);
    }
}
