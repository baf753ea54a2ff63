package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hive's own retrying clients, which resend even writes after many kinds of error, against metastores that fail. */
class RetryingClientsIT {
    private static final String WRITABLE =
            "access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST\nwritable-database-white-list: [sales]";

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().server("database-resolution: PREFIXED");

    final FakeMetastore a = proxy.primary("a", FakeMetastore.builder().database("main"));
    final FakeMetastore b =
            proxy.federated("b", FakeMetastore.builder().database("sales", db -> db.table("t")), WRITABLE);

    @ParameterizedTest
    @ValueSource(strings = {"2.3.10", "3.1.3", "4.0.1"})
    void wdKeepsItsPromisesToThem(String version, @TempDir Path folder) throws Exception {
        try (SqlSession client = Clients.hiveClient(version, folder)) {
            client.sql("retrying");
            directlyALostWriteIsSentAgain(client);

            String wd = "thrift://127.0.0.1:" + proxy.port();
            int opened = b.acceptedConnections();
            for (int i = 0; i < 10; i++) {
                client.connect(wd);
                assertThat(client.sql("tableExists b_sales t")).containsExactly("true");
            }
            assertThat(b.acceptedConnections() - opened)
                    .as("connections for ten clients")
                    .isOne();

            throughWdItIsNot(client, "create_function", "createFunction b_sales g");
            // This method declares no MetaException.
            throughWdItIsNot(client, "lock", "lock b_sales t");
            aMetastoreThatIsDownIsUnavailableOrLeftOut(client);
            itsDatabasesStayListed(client);
        }
    }

    private void directlyALostWriteIsSentAgain(SqlSession client) throws Exception {
        client.connect(b.uri());
        b.on("create_function").times(1).dropAfter();

        assertThatThrownBy(() -> client.sql("createFunction sales f")).hasMessageContaining("AlreadyExists");
        assertThat(b.receivedCalls())
                .filteredOn(call -> call.method().equals("create_function"))
                .hasSize(2);
    }

    private void throughWdItIsNot(SqlSession client, String method, String statement) {
        b.clearReceivedCalls();
        b.on(method).times(1).dropAfter();

        assertThatThrownBy(() -> client.sql(statement))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("the outcome is unknown");
        assertThat(b.receivedCalls())
                .filteredOn(call -> call.method().equals(method))
                .hasSize(1);
    }

    private void aMetastoreThatIsDownIsUnavailableOrLeftOut(SqlSession client) throws Exception {
        b.stop();
        a.clearReceivedCalls();

        assertThatThrownBy(() -> client.sql("tableExists b_sales t")).hasMessageContaining("'b' is unavailable");
        assertThatThrownBy(() -> client.sql("getDatabases b_*")).hasMessageContaining("'b' is unavailable");
        assertThat(a.receivedCalls()).isEmpty();
        assertThat(client.sql("getAllDatabases")).containsExactly("default", "main");
        assertThat(proxy.log())
                .filteredOn(line -> line.contains("leaves out metastore 'b'"))
                .hasSize(1);
        b.restart();
        assertThat(client.sql("tableExists b_sales t")).containsExactly("true");
    }

    /** Once it has listed them. */
    private void itsDatabasesStayListed(SqlSession client) throws Exception {
        assertThat(client.sql("getAllDatabases")).contains("b_sales");
        b.stop();

        assertThat(client.sql("getAllDatabases")).containsExactly("b_default", "b_sales", "default", "main");
        assertThatThrownBy(() -> client.sql("tableExists b_sales t")).hasMessageContaining("'b' is unavailable");
    }
}
