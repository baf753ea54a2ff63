package dev.wdproxy.testkit.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VersionTest {
    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().plugins(Plugins.at(Stage.CONNECT, "teller", (call, chain) -> {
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
}
