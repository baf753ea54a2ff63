package dev.wdproxy.runtime.chain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.runtime.KernelExtension;
import dev.wdproxy.spi.connect.AlterCondition;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With no plugin at all, no server gets a condition that it would ignore. */
class AlterConditionTest {
    @RegisterExtension
    final KernelExtension proxy = new KernelExtension().plugins().server("unguarded: true");

    private FakeMetastore fake;

    private void start(HiveVersion version, String... keys) {
        fake = proxy.primary(
                "a",
                FakeMetastore.builder()
                        .version(version)
                        .database("sales", db -> db.table("t", t -> t.parameter("pointer", "1"))),
                keys);
    }

    private Table stored() throws TException {
        return fake.direct().get_table_req(new GetTableRequest("sales", "t")).getTable();
    }

    private void alter(Map<String, String> context) throws TException {
        Table table = stored();
        table.putToParameters("pointer", "2");
        proxy.client().alter_table_with_environment_context("sales", "t", table, new EnvironmentContext(context));
    }

    private void alterExpecting(String value) throws TException {
        alter(Map.of(AlterCondition.KEY, "pointer", AlterCondition.VALUE, value));
    }

    private void assertRefused() throws TException {
        assertThatThrownBy(() -> alterExpecting("1"))
                .isInstanceOf(MetaException.class)
                .hasMessageContaining("would ignore the condition");
        assertThat(stored().getParameters()).containsEntry("pointer", "1");
    }

    @ParameterizedTest
    @EnumSource(value = HiveVersion.class, mode = EnumSource.Mode.EXCLUDE, names = "V3_1")
    void aServerThatEnforcesItGetsIt(HiveVersion version) throws Exception {
        start(version);

        assertThatThrownBy(() -> alterExpecting("0")).hasMessageStartingWith("The table has been modified");
        alterExpecting("1");

        assertThat(stored().getParameters()).containsEntry("pointer", "2");
    }

    @Test
    void hive3DoesNot() throws Exception {
        start(HiveVersion.V3_1);

        assertRefused();

        alter(Map.of(AlterCondition.KEY, "half a condition"));
        assertThat(stored().getParameters()).containsEntry("pointer", "2");
    }

    @Test
    void norDoesHive2BeforeItsTenthRelease() throws Exception {
        start(HiveVersion.V2_3);
        fake.on("get_config_value")
                .answer(ThriftHiveMetastore.get_config_value_args.class, arguments -> arguments.getDefaultValue());

        assertRefused();
    }

    @Test
    void theOperatorCanVouchForAPatchedServer() throws Exception {
        start(HiveVersion.V3_1, "enforces-alter-conditions: true");

        alterExpecting("1");

        assertThat(stored().getParameters()).containsEntry("pointer", "2");
    }

    @Test
    void orDistrustOne() throws Exception {
        start(HiveVersion.V2_3, "enforces-alter-conditions: false");

        assertRefused();
    }
}
