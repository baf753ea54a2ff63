package dev.wdproxy.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.server.ServerExtension;
import dev.wdproxy.spi.MetastoreUnavailableException;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.connect.Endpoint;
import dev.wdproxy.spi.connect.Provider;
import dev.wdproxy.spi.operation.Action;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.testkit.Threads;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_database_args;
import org.apache.thrift.TBase;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProviderTest {
    @RegisterExtension
    final ServerExtension wd = new ServerExtension();

    private final CompletableFuture<String> thaw = new CompletableFuture<>();

    @AfterEach
    void release() {
        thaw.complete("");
    }

    @Test
    void answersWhatItServesAndTheRestIsRefusedByName() throws Exception {
        install(Endpoint.MAIN, "");

        assertThat(wd.client().get_database("@hive#Sales").getName()).isEqualTo("sales");
        assertThatThrownBy(() -> wd.client().get_database("@other#sales")).isInstanceOf(NoSuchObjectException.class);
        assertThatThrownBy(() -> wd.client().get_all_databases())
                .hasMessageContaining("metastore 'a' is a notebook, which does not serve get_all_databases");
        assertThat(wd.http("/api/admin/federations").body()).contains("\"AVAILABLE\"");
    }

    @Test
    void aWriteThatOverrunsHasAnUnknownOutcomeAndKeepsItsPlace() {
        install(
                Endpoint.MAIN,
                ", connection-pool: {max-connections: 1, wait-timeout: 50ms},"
                        + " configuration-properties: {hive.metastore.client.socket.timeout: 1s}");

        assertThatThrownBy(() -> wd.client().drop_database("sales", false, false))
                .hasMessageEndingWith(MetastoreUnavailableException.OUTCOME_UNKNOWN);
        assertThatThrownBy(() -> wd.client().get_database("sales")).hasMessageContaining("stayed busy");
    }

    @Test
    void itsPlacesAreSharedFairlyAndCountedAcrossAReload() throws Exception {
        install(Endpoint.MAIN, ", connection-pool: {max-connections: 2, wait-timeout: 50ms}");
        wd.client("greedy").send_drop_database("sales", false, false);
        Threads.await(() -> thaw.getNumberOfDependents() == 1);
        wd.reload();

        assertThatThrownBy(() -> wd.client("greedy").get_database("sales"))
                .hasMessageContaining("kept for other users");
        assertThat(wd.client("ann").get_database("sales").getName()).isEqualTo("sales");
    }

    @Test
    void urisBesideItStopTheStart() {
        install(Endpoint.MAIN, ", remote-meta-store-uris: 'thrift://127.0.0.1:1'");

        assertThatThrownBy(wd::start).hasMessageContaining("must be left out, since the metastore is a notebook");
    }

    @Test
    void anEndpointThatNobodyUsesStopsTheStart() {
        install("spare", ", remote-meta-store-uris: 'thrift://127.0.0.1:1'");

        assertThatThrownBy(wd::start).hasMessageContaining("no plugin sends calls to its spare endpoint");
    }

    private void install(String endpoint, String keys) {
        wd.plugins(new Notebook(endpoint, thaw))
                .server("unguarded: true")
                .federation("primary-meta-store: {name: a" + keys + "}");
    }

    private record Notebook(String endpoint, CompletableFuture<String> thaw) implements Plugin, Provider {
        @Override
        public void configure(PluginContext context) {
            context.provide(context.metastores().get(0), endpoint, this);
        }

        @Override
        public String address() {
            return "a notebook";
        }

        @Override
        public HiveVersion version() {
            return HiveVersion.V2_3;
        }

        @Override
        public boolean serves(Operation operation) {
            return operation.action() == Action.GET_DATABASE || operation.action() == Action.DROP_DATABASE;
        }

        @Override
        public Object answer(Operation operation, TBase<?, ?> arguments, Duration timeout) {
            return arguments instanceof get_database_args get
                    ? new Database(get.getName(), "", "", Map.of())
                    : thaw.join();
        }
    }
}
