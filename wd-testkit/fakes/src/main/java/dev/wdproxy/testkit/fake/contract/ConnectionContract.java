package dev.wdproxy.testkit.fake.contract;

import static dev.wdproxy.spi.operation.HiveVersion.V2_3;
import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.operation.HiveVersion;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.ConfigValSecurityException;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.create_database_args;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;

/** Methods, identity and settings of a connection. */
interface ConnectionContract extends Fixture {
    String DIRECT_SQL = "hive.metastore.try.direct.sql";

    @Test
    default void saysItsVersion() throws TException {
        assertThat(client().getVersion()).startsWith(since(V4_0_0) ? version().toString() : "3.0");
    }

    @Test
    default void anUnknownMethodLeavesTheConnectionUsable() throws TException {
        assertThatThrownBy(() -> client().call("no_such_method", Samples.database("x")))
                .hasMessage("Invalid method name: 'no_such_method'");
        assertThat(client().get_all_databases()).contains(db());
    }

    @Test
    default void hasAUuidFromHive3On() throws TException {
        if (since(V3_1)) {
            assertThat(client().get_metastore_db_uuid()).hasSize(36);
        } else {
            failsWith(TApplicationException.UNKNOWN_METHOD, client()::get_metastore_db_uuid);
        }
    }

    @Test
    default void aSecondIdentityClosesTheConnection() throws TException {
        assertThat(client().set_ugi("alice", List.of("staff"))).containsExactly("staff");
        fails(TTransportException.class, () -> client().set_ugi("alice", List.of("staff")));
    }

    @Test
    default void anIdentityWithoutGroupsClosesTheConnection() {
        fails(TTransportException.class, () -> client().set_ugi("alice", null));
    }

    @Test
    default void aMissingRequiredFieldIsAProtocolErrorAndEndsTheConnection() {
        // These arguments have a struct in field 1 too, but it lacks what a table request requires.
        failsWith(
                TApplicationException.PROTOCOL_ERROR,
                () -> client().call("get_table_req", new create_database_args(new Database())));
        fails(TException.class, client()::get_all_databases);
    }

    @Test
    default void settingsBelongToOneConnectionUntilShutdown() throws TException {
        client().setMetaConf(DIRECT_SQL, "false");
        assertThat(client().getMetaConf(DIRECT_SQL)).isEqualTo("false");
        try (Client other = Client.to(uri())) {
            assertThat(other.getMetaConf(DIRECT_SQL)).isEqualTo("true");
        }
        client().shutdown();
        assertThat(client().getMetaConf(DIRECT_SQL)).isEqualTo("true");
    }

    @Test
    default void settableKeysDependOnTheVersion() throws TException {
        fails(MetaException.class, () -> client().setMetaConf("hive.metastore.warehouse.dir", "/"));
        for (Map.Entry<String, HiveVersion> key : Map.of(
                        "hive.metastore.client.socket.timeout", V2_3,
                        "metastore.try.direct.sql", V3_1,
                        "hive.metastore.disallow.incompatible.col.type.changes", V3_1,
                        "metastore.expression.proxy", V4_0_0)
                .entrySet()) {
            if (since(key.getValue())) {
                assertThat(client().getMetaConf(key.getKey())).isNotEmpty();
            } else {
                fails(MetaException.class, () -> client().getMetaConf(key.getKey()));
            }
        }
    }

    @Test
    default void aNullValueIsAReplyWithoutAResult() throws TException {
        assertThat(client().get_config_value("hive.unset", "fallback")).isEqualTo("fallback");
        failsWith(TApplicationException.MISSING_RESULT, () -> client().get_config_value("hive.unset", null));
        fails(ConfigValSecurityException.class, () -> client().get_config_value("other", ""));
    }
}
