package dev.wdproxy.testkit.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.testkit.fake.contract.Client;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_token_args;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScriptTest {
    private static final Database NEW = new Database("fresh", null, null, null);

    private final FakeMetastore fake = FakeMetastore.builder().start();
    private Client client;

    @BeforeEach
    void connect() throws TException {
        client = Client.to(fake.uri());
    }

    @AfterEach
    void stop() {
        client.close();
        fake.close();
    }

    @Test
    void aMethodWithoutStateSaysHowToScriptIt() throws TException {
        assertThatThrownBy(() -> client.get_token("id"))
                .isInstanceOf(TApplicationException.class)
                .hasMessageContaining("fake.on(\"get_token\")");
        fake.on("get_token").answer(get_token_args.class, args -> "token of " + args.getToken_identifier());
        assertThat(client.get_token("id")).isEqualTo("token of id");
    }

    @Test
    void limitedScriptsGoFirstInOrderThenTheNewest() throws TException {
        fake.on("get_token").answer(args -> "old");
        fake.on("get_token").times(2).answer(args -> "a");
        fake.on("get_token").answer(args -> "b").times(1);
        fake.on("get_token").answer(args -> "new");
        List<String> answers = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            answers.add(client.get_token("id"));
        }
        assertThat(answers).containsExactly("a", "a", "b", "new", "new");
    }

    @Test
    void mistakesAreNamed() throws TException {
        assertThatThrownBy(() -> fake.on("get_tabel")).hasMessageContaining("get_tabel");
        assertThatThrownBy(() -> fake.on("lock").fail(new MetaException()))
                .hasMessage("lock does not declare MetaException");
        fake.on("get_token").answer(args -> 7);
        assertThatThrownBy(() -> client.get_token("id")).hasMessageContaining("get_token returns String, not Integer");
        fake.on("get_table_req").answer(args -> new GetTableResult());
        assertThatThrownBy(() -> client.get_table_req(new GetTableRequest("d", "t")))
                .hasMessageContaining("Required field 'table'");
        assertThat(client.get_all_databases()).containsExactly("default");
    }

    @Test
    void failureLeavesStateAndConnection() throws TException {
        fake.on("create_database").fail(new MetaException("disk full"));
        fake.on("lock").fail(new TApplicationException(TApplicationException.INTERNAL_ERROR, "scripted"));
        assertThatThrownBy(() -> client.create_database(NEW)).isEqualTo(new MetaException("disk full"));
        assertThatThrownBy(() -> client.lock(new LockRequest(List.of(), "u", "h")))
                .hasMessage("scripted");
        assertThat(client.get_all_databases()).containsExactly("default");
    }

    @Test
    void dropBeforeDoesNotApply() throws TException {
        fake.on("create_database").dropBefore();
        assertThatThrownBy(() -> client.create_database(NEW)).isInstanceOf(TTransportException.class);
        assertThat(fake.direct().get_all_databases()).doesNotContain("fresh");
        assertThat(fake.receivedCalls()).hasSize(1);
    }

    @Test
    void dropAfterApplies() throws TException {
        fake.on("create_database").dropAfter();
        assertThatThrownBy(() -> client.create_database(NEW)).isInstanceOf(TTransportException.class);
        assertThat(fake.direct().get_all_databases()).contains("fresh");
    }

    @Test
    void aFrozenCallGoesOnWhenReleased() throws Exception {
        fake.onEveryCall().freeze();
        sendCreateAndAwaitArrival();
        assertThat(fake.direct().get_all_databases()).doesNotContain("fresh");
        fake.clearFaults();
        client.recv_create_database();
        assertThat(client.get_all_databases()).contains("fresh");
    }

    @Test
    void aDelayedCallDiesWithTheFake() throws Exception {
        fake.on("create_database").delay(Duration.ofHours(1));
        sendCreateAndAwaitArrival();
        fake.stop();
        fake.clearFaults();
        assertThatThrownBy(client::recv_create_database).isInstanceOf(TTransportException.class);
        assertThat(fake.direct().get_all_databases()).doesNotContain("fresh");
    }

    @Test
    void aDelayEndsInTheOutcome() throws TException {
        fake.on("get_token").delay(Duration.ofMillis(1)).answer(args -> "late");
        assertThat(client.get_token("id")).isEqualTo("late");
    }

    private void sendCreateAndAwaitArrival() throws Exception {
        client.send_create_database(NEW);
        while (fake.receivedCalls().isEmpty()) {
            Thread.sleep(1);
        }
    }
}
