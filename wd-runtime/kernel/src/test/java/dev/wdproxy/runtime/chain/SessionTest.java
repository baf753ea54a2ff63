package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_tables_args;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest {
    private static final String DIRECT_SQL = "metastore.try.direct.sql";

    @RegisterExtension
    final KernelExtension proxy = new KernelExtension();

    final FakeMetastore primary = proxy.primary("a", FakeMetastore.builder());

    @Test
    void everyCallArrivesAsItsOwnUserAlsoAfterARestart() throws Exception {
        Iface alice = proxy.client("alice");
        Iface bob = proxy.client("bob");
        Iface nobody = proxy.client();
        for (int round = 0; round < 2; round++) {
            alice.get_all_tables("alice");
            bob.get_all_tables("bob");
            nobody.get_all_tables("null");
            alice.get_all_tables("alice");
            primary.restart();
        }

        assertThat(primary.receivedCalls())
                .hasSize(8)
                .allSatisfy(call -> assertThat(String.valueOf(call.user()))
                        .isEqualTo(call.arguments(get_all_tables_args.class).getDb_name()));
    }

    @Test
    void setUgiIsAnsweredAsHiveDoesAndOpensNothing() throws Exception {
        Iface client = proxy.client();

        assertThatThrownBy(() -> client.set_ugi("alice", null)).hasMessageContaining("no list of groups");
        assertThat(client.set_ugi("alice", List.of("staff"))).containsExactly("staff");
        for (String user : List.of("alice", "bob")) {
            assertThatThrownBy(() -> client.set_ugi(user, List.of()))
                    .isInstanceOf(MetaException.class)
                    .hasMessageContaining("already belongs to 'alice'");
        }
        client.flushCache();
        assertThat(primary.acceptedConnections()).isZero();
    }

    @Test
    void metaConfHoldsForItsOwnClientUntilShutdown() throws Exception {
        Iface first = proxy.client("alice");
        Iface second = proxy.client("alice");
        first.setMetaConf(DIRECT_SQL, "false");
        primary.restart();

        assertThat(first.getMetaConf(DIRECT_SQL)).isEqualTo("false");
        assertThat(second.getMetaConf(DIRECT_SQL)).isEqualTo("true");
        first.shutdown();
        assertThat(first.getMetaConf(DIRECT_SQL)).isEqualTo("true");
        assertThat(primary.allReceivedCalls()).noneMatch(call -> call.method().equals("shutdown"));
    }

    @Test
    void aValueThatTheMetastoreRefusesIsNotKept() throws Exception {
        Iface client = proxy.client();
        primary.on("setMetaConf").fail(new MetaException("Invalid configuration value"));

        assertThatThrownBy(() -> client.setMetaConf(DIRECT_SQL, "maybe"))
                .isEqualTo(new MetaException("Invalid configuration value"));
        assertThat(client.get_all_databases()).containsExactly("default");
    }

    @ParameterizedTest
    @ValueSource(strings = {"metastore.expression.proxy", "hive.metastore.expression.proxy"})
    void onlyHivesOwnExpressionProxiesAreTakenAndNoneReachesAMetastore(String key) throws Exception {
        proxy.server("meta-conf-keys: [metastore.expression.proxy]");
        Iface client = proxy.client();

        client.setMetaConf(key, "org.apache.hadoop.hive.metastore.MsckPartitionExpressionProxy");
        client.setMetaConf(key, "org.apache.hadoop.hive.ql.optimizer.ppr.PartitionExpressionForMetastore");
        assertThatThrownBy(() -> client.setMetaConf(key, "com.example.Proxy")).hasMessageContaining("takes only");

        assertThat(client.get_all_databases()).containsExactly("default");
        assertThat(primary.allReceivedCalls()).noneMatch(call -> call.method().equals("setMetaConf"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"metastore.partition.order.expr", "fs.defaultFS"})
    void onlyAllowListedKeysAreTaken(String key) throws Exception {
        proxy.server("meta-conf-keys: [try.direct.sql, metastore.expression.proxy]");

        assertThatThrownBy(() -> proxy.client().setMetaConf(key, "x"))
                .hasMessageContaining("not among the meta-conf-keys [try.direct.sql]");
        assertThat(primary.allReceivedCalls()).isEmpty();
    }

    @Test
    void hive2GetsTheSpellingThatItKnows() throws Exception {
        FakeMetastore old = proxy.primary("a", FakeMetastore.builder().version(HiveVersion.V2_3));
        Iface client = proxy.client();
        client.setMetaConf(DIRECT_SQL, "false");
        old.clearReceivedCalls();

        client.get_all_databases();

        assertThat(old.receivedCalls().get(0).metaConf()).isEqualTo(Map.of("hive." + DIRECT_SQL, "false"));
    }
}
