package dev.wdproxy.plugin.aliases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_all_tables_args;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NameMappingTest {
    private static final String MAPPING = "database-name-mapping: {Legacy: NewName}";

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension();

    final FakeMetastore a = proxy.primary("a", FakeMetastore.builder());
    final FakeMetastore b = proxy.federated(
            "b",
            FakeMetastore.builder()
                    .database("legacy", db -> db.table("t").function("f", "F"))
                    .database("other"),
            MAPPING);

    @ParameterizedTest
    @CsvSource({"PREFIXED,b_", "MANUAL,''"})
    void bothNamesAreListedAndRouteAndAReplyUsesTheOneAskedFor(String mode, String prefix) throws Exception {
        Iface client = proxy.server("database-resolution: " + mode).client();

        assertThat(client.get_all_databases())
                .contains(prefix + "legacy", prefix + "newname")
                .isSorted();
        assertThat(client.get_all_functions().getFunctions())
                .map(Function::getDbName)
                .containsExactly(prefix + "legacy", prefix + "newname");
        for (String name : List.of(prefix + "legacy", prefix + "newname")) {
            assertThat(client.get_database(name).getName()).isEqualTo(name);
            assertThat(client.get_table_req(new GetTableRequest(name, "t"))
                            .getTable()
                            .getDbName())
                    .isEqualTo(name);
            assertThat(client.get_databases(name)).containsExactly(name);
        }
        assertThat(client.get_table_meta(prefix + "new*", "*", List.of()))
                .map(TableMeta::getDbName)
                .containsExactly(prefix + "newname");
    }

    @ParameterizedTest
    @CsvSource({"PREFIXED,b_", "MANUAL,''"})
    void mappedDatabasesAppliesFirst(String mode, String prefix) throws Exception {
        Iface client = proxy.server("database-resolution: " + mode)
                .federated("b", b.uri(), MAPPING, "mapped-databases: [legacy]")
                .client();
        assertThat(client.get_all_databases())
                .containsExactlyInAnyOrder("default", prefix + "legacy", prefix + "newname");

        proxy.federated("b", b.uri(), MAPPING, "mapped-databases: [newname, other]")
                .reload();
        assertThat(client.get_all_databases()).containsExactlyInAnyOrder("default", prefix + "other");
        assertThatThrownBy(() -> client.get_database(prefix + "newname")).isInstanceOf(NoSuchObjectException.class);
    }

    @Test
    void anAliasIsNoWayPastTheWhitelist() throws Exception {
        Iface client = proxy.federated(
                        "b",
                        b.uri(),
                        MAPPING,
                        "access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST",
                        "writable-database-white-list: [newname]")
                .client();

        assertThatThrownBy(() -> client.drop_table("newname", "t", true))
                .hasMessageContaining("does not have 'legacy'");
    }

    @Test
    void anAliasReachesADatabaseWhoseOwnNameIsThePrimarys() throws Exception {
        Iface client = proxy.federated("b", b.uri(), "database-name-mapping: {default: far_default}")
                .client();

        assertThat(client.get_all_databases()).containsExactly("default", "far_default", "legacy", "other");
        b.clearReceivedCalls();
        client.get_all_tables("far_default");
        assertThat(b.receivedCalls())
                .map(ReceivedCall::arguments)
                .singleElement()
                .isEqualTo(new get_all_tables_args("default"));
    }

    @Test
    void aDatabaseThatHasAnAliassNameIsShadowedWithAWarning() throws Exception {
        Iface client = proxy.federated("b", b.uri(), "database-name-mapping: {legacy: other}")
                .client();

        assertThat(client.get_all_databases()).containsExactly("default", "legacy", "other");
        assertThat(client.get_all_tables("other")).containsExactly("t");
        assertThat(proxy.log())
                .containsOnlyOnce(
                        "WARN Database 'other' of metastore 'b' is shadowed: its name is the alias of another");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{a: x, b: X}", "{a: x, A: y}", "{a: b, b: a}", "{a: b, b: c}"})
    void aMappingThatIsNotOneToOneIsRefused(String mapping) {
        proxy.federated("b", b.uri(), "database-name-mapping: " + mapping);

        assertThatThrownBy(proxy::start)
                .hasMessageContaining(
                        "federation.yml:7: federated-meta-stores[0].database-name-mapping: it is not one to one");
    }
}
