package dev.wdproxy.testkit.fake;

import static dev.wdproxy.spi.operation.HiveVersion.V2_3;
import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.wdproxy.testkit.fake.contract.Client;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetDatabaseObjectsRequest;
import org.apache.hadoop.hive.metastore.api.GetFunctionsRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.create_database_args;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a fake has beyond a real metastore: seeds, records and a life cycle. */
class FakeMetastoreTest {
    private final FakeMetastore fake = FakeMetastore.builder()
            .version(V3_1)
            .database(
                    "sales",
                    db -> db.parameter("team", "shop")
                            .table("orders")
                            .table(
                                    "events",
                                    t -> t.column("kind", "string")
                                            .partitionKey("day", "string")
                                            .partition("2026-01-01")
                                            .parameter("k", "v"))
                            .view("v", "select * from sales.orders")
                            .function("f", "com.example.F"))
            .database("empty")
            .start();

    @AfterEach
    void stop() {
        fake.close();
    }

    @Test
    void holdsItsSeeds() throws TException {
        try (Client client = Client.to(fake.uri())) {
            assertThat(client.get_all_databases()).containsExactly("default", "empty", "sales");
            assertThat(client.get_database("sales").getParameters()).containsEntry("team", "shop");
            assertThat(client.get_all_tables("sales")).containsExactly("events", "orders", "v");
            assertThat(client.flatGetTable("sales", "events").getParameters()).containsEntry("k", "v");
            assertThat(client.flatGetTable("sales", "v").getViewExpandedText()).isEqualTo("select * from sales.orders");
            assertThat(client.get_schema("sales", "events"))
                    .extracting(FieldSchema::getName)
                    .containsExactly("kind", "day");
            assertThat(client.get_partition("sales", "events", List.of("2026-01-01"))
                            .getSd()
                            .getLocation())
                    .isEqualTo("file:/warehouse/sales.db/events/day=2026-01-01");
            assertThat(client.get_function("sales", "f").getClassName()).isEqualTo("com.example.F");
        }
    }

    @Test
    void refusesSeedsThatHiveWould() {
        assertThatThrownBy(FakeMetastore.builder()
                        .database("d", db -> db.table("t").table("t"))::start)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("already exists");
    }

    @ParameterizedTest
    @CsvSource({"true,false", "false,true", "true,true"})
    void speaksOtherEncodings(boolean framed, boolean compact) throws TException {
        FakeMetastore.Builder builder = FakeMetastore.builder().version(V2_3).database("default", db -> db.table("t"));
        if (framed) {
            builder.framed();
        }
        if (compact) {
            builder.compact();
        }
        try (FakeMetastore other = builder.start();
                Client client = Client.to(other.uri(), framed, compact)) {
            assertThat(client.flatGetTable("default", "t").getTableName()).isEqualTo("t");
            assertThat(client.flatGetTables("default", List.of("t"))).hasSize(1);
            assertThatThrownBy(() -> client.get_database("none")).isInstanceOf(NoSuchObjectException.class);
        }
    }

    @Test
    void recordsCallsAsTheyArrived() throws TException {
        try (Client first = Client.to(fake.uri());
                Client second = Client.to(fake.uri())) {
            first.set_ugi("alice", List.of());
            first.setMetaConf("metastore.try.direct.sql", "false");
            first.create_database(new Database("MIXED", null, null, null));
            second.getStatus();
            second.get_all_databases();
        }
        assertThat(fake.receivedCalls())
                .extracting(ReceivedCall::method, ReceivedCall::user, ReceivedCall::metaConf, ReceivedCall::connection)
                .containsExactly(
                        tuple("create_database", "alice", Map.of("metastore.try.direct.sql", "false"), 1),
                        tuple("get_all_databases", null, Map.of(), 2));
        assertThat(fake.receivedCalls()
                        .get(0)
                        .arguments(create_database_args.class)
                        .getDatabase())
                .isEqualTo(new Database("MIXED", null, null, null));
        assertThat(fake.allReceivedCalls()).hasSize(5);
        fake.clearReceivedCalls();
        assertThat(fake.allReceivedCalls()).isEmpty();
    }

    @Test
    void directCallsAreUnseenAndShareNoObjects() throws TException {
        fake.onEveryCall().dropBefore();
        fake.direct().get_database("sales").setDescription("changed");
        assertThat(fake.direct().get_database("sales").getDescription()).isNull();
        assertThat(fake.allReceivedCalls()).isEmpty();
    }

    @Test
    void restartKeepsPortAndState() throws TException {
        String uri = fake.uri();
        try (Client client = Client.to(uri)) {
            client.drop_database("empty", true, false);
            assertThat(fake.openConnections()).isEqualTo(1);
            fake.stop();
            assertThat(fake.openConnections()).isZero();
            assertThatThrownBy(client::get_all_databases).isInstanceOf(TTransportException.class);
        }
        assertThatThrownBy(() -> Client.to(uri)).isInstanceOf(TTransportException.class);
        fake.restart();
        try (Client client = Client.to(uri)) {
            assertThat(client.get_all_databases()).containsExactly("default", "sales");
        }
        assertThat(fake.acceptedConnections()).isEqualTo(2);
    }

    @Test
    void appliesAnAlterWhoseConditionHolds() throws TException {
        try (FakeMetastore other = FakeMetastore.builder()
                .database("d", db -> db.table("t", t -> t.parameter("k", "1")))
                .start()) {
            GetTableRequest get = new GetTableRequest("d", "t");
            AlterTableRequest alter = new AlterTableRequest(
                    "d", "t", other.direct().get_table_req(get).getTable());
            alter.getTable().putToParameters("k", "2");
            alter.setExpectedParameterKey("k");
            alter.setExpectedParameterValue("1");
            other.direct().alter_table_req(alter);
            assertThat(other.direct().get_table_req(get).getTable().getParameters())
                    .containsEntry("k", "2");
            assertThatThrownBy(() -> other.direct().alter_table_req(alter)).isInstanceOf(MetaException.class);
        }
    }

    @Test
    void answersTheRequestsThatHive41Added() throws TException {
        try (FakeMetastore other = FakeMetastore.builder()
                        .database("d", db -> db.function("f", "com.example.F"))
                        .start();
                Client client = Client.to(other.uri())) {
            assertThat(client.get_databases_req(new GetDatabaseObjectsRequest()).getDatabases())
                    .extracting(Database::getName)
                    .containsExactly("d", "default");
            assertThat(client.get_functions_req(new GetFunctionsRequest("d")).getFunction_names())
                    .containsExactly("f");
        }
    }

    @Test
    void onlyOneOfManyRacingCreatesWins() throws Exception {
        Callable<Boolean> create = () -> {
            try (Client client = Client.to(fake.uri())) {
                client.create_database(new Database("raced", null, null, null));
                return true;
            } catch (AlreadyExistsException lost) {
                return false;
            }
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Boolean> won = new ArrayList<>();
        for (Future<Boolean> outcome : threads.invokeAll(Collections.nCopies(16, create))) {
            won.add(outcome.get());
        }
        threads.shutdown();
        assertThat(won).containsOnlyOnce(true);
    }
}
