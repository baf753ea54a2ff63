package dev.wdproxy.testkit.fake;

import static dev.wdproxy.testkit.fake.ReceivedCallsAssert.assertThatCalls;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.operation.HiveVersion;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;

class InProcessTest {
    @Test
    void aClientMeetsTheVersionTheScriptsAndTheRecord() throws TException {
        try (FakeMetastore fake = FakeMetastore.builder()
                .version(HiveVersion.V2_3)
                .database("sales", db -> db.table("orders"))
                .start()) {
            Iface client = fake.client();
            client.set_ugi("alice", List.of());
            fake.on("drop_table").dropAfter();

            assertThat(client.get_all_tables("sales")).containsExactly("orders");
            assertThatThrownBy(client::get_catalogs).hasMessage("Invalid method name: 'get_catalogs'");
            assertThatThrownBy(() -> client.drop_table("sales", "orders", false))
                    .isInstanceOf(TTransportException.class);
            assertThatThrownBy(client::get_all_databases).isInstanceOf(TTransportException.class);

            assertThat(fake.direct().get_all_tables("sales")).isEmpty();
            assertThatCalls(fake)
                    .hasMethods("get_all_tables", "get_catalogs", "drop_table")
                    .areAllFrom("alice");
            assertThat(fake.acceptedConnections()).isZero();
        }
    }
}
