package dev.wdproxy.runtime.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.fake.EarlyRelease;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VersionTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().plugins(Plugins.at(Stage.CONNECT, "teller", (call, chain) -> {
        HiveVersion version = chain.version(call);
        chain.proceed(call.assuming(version));
        return call.reply(List.of(version.toString()));
    }));

    @ParameterizedTest
    @EnumSource(HiveVersion.class)
    void eachVersionIsLearnt(HiveVersion version) throws Exception {
        proxy.primary("a", FakeMetastore.builder().version(version));

        assertThat(proxy.client().get_all_databases()).containsExactly(version.toString());
    }

    @Test
    void afterAnUpgradeNothingIsSentForTheOldVersionAndTheNewOneIsLearnt() throws Exception {
        FakeMetastore old = proxy.fake("old", FakeMetastore.builder().version(HiveVersion.V2_3));
        FakeMetastore upgraded = proxy.fake("new", FakeMetastore.builder().version(HiveVersion.V4_0_1));
        Iface client = proxy.primary("a", old.uri() + "," + upgraded.uri()).client();
        assertThat(client.get_all_databases()).containsExactly("2.3");
        old.stop();

        assertThatThrownBy(client::get_all_databases).hasMessageContaining("has changed from Hive 2.3 to 4.0.1");
        assertThat(upgraded.receivedCalls()).isEmpty();
        assertThat(client.get_all_databases()).containsExactly("4.0.1");
    }

    @Test
    void aKeyPinsIt() throws Exception {
        proxy.primary("a", FakeMetastore.builder(), "hive-version: 3.1.3");

        assertThat(proxy.client().get_all_databases()).containsExactly("3.1");
    }

    @ParameterizedTest
    @EnumSource(names = {"V2_3", "V3_1"})
    void aServerIsAskedOnceAndOnlyByReads(HiveVersion version) throws Exception {
        FakeMetastore fake = proxy.primary("a", FakeMetastore.builder().version(version));
        proxy.client("alice").get_all_databases();
        assertThat(fake.allReceivedCalls())
                .map(call -> Operations.named(call.method()).kind())
                .containsOnly(Kind.READ, Kind.SESSION);
        fake.clearReceivedCalls();

        Iface bob = proxy.client("bob");
        bob.get_all_databases();
        bob.get_all_databases();

        assertThat(fake.allReceivedCalls())
                .extracting(ReceivedCall::method)
                .containsExactly("set_ugi", "getVersion", "aliveSince", "get_all_databases", "get_all_databases");
    }

    /** As behind a load balancer, where no connection fails. */
    @Test
    void anotherServerAtTheSameAddressIsAskedAnew() throws Exception {
        FakeMetastore fake = proxy.primary("a", FakeMetastore.builder().version(HiveVersion.V2_3));
        assertThat(proxy.client("alice").get_all_databases()).containsExactly("2.3");

        fake.on("aliveSince").answer(arguments -> 1L);
        fake.on("get_catalog").fail(new NoSuchObjectException("No such catalog"));

        assertThatThrownBy(proxy.client("bob")::get_all_databases).hasMessageContaining("from Hive 2.3 to 3.1");
    }

    @ParameterizedTest
    @EnumSource(names = {"V3_1", "V4_1"})
    void theDefaultCatalogIsLearntAndAgainAfterARestartThatBrokeNoConnection(HiveVersion version) throws Exception {
        FakeMetastore fake = proxy.primary("a", FakeMetastore.builder().version(version));
        proxy.plugins(Plugins.at(Stage.CONNECT, "teller", (call, chain) -> {
            chain.proceed(call.assuming(chain.version(call)));
            return call.reply(List.of(chain.abilities(call).defaultCatalog()));
        }));
        assertThat(proxy.client("alice").get_all_databases()).containsExactly("hive");

        fake.on("aliveSince").answer(arguments -> 1L);
        fake.on("get_config_value").answer(arguments -> "Spark");

        assertThat(proxy.client("bob").get_all_databases()).containsExactly("spark");
    }

    @Test
    void hive2WithALaterMethodIsNotTakenToHaveCatalogs() throws Exception {
        FakeMetastore fake = proxy.primary("a", FakeMetastore.builder().release(EarlyRelease.V2_1));
        fake.on("get_metastore_db_uuid").answer(arguments -> "a vendor added this");

        assertThat(proxy.client().get_all_databases()).containsExactly("2.3");
    }
}
