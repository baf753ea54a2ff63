package dev.wdproxy.distribution.kerberos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.state.Postgres;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hive's client, and two packaged replicas that keep their tokens in one PostgreSQL. */
@Tag("full")
class SharedTokensIT {
    @TempDir
    Path folder;

    @AutoClose
    final FakeMetastore metastore = FakeMetastore.builder().database("sales").start();

    @AutoClose
    Postgres postgres;

    @AutoClose
    Realm realm;

    SqlSession hive;
    RunningWd one;
    RunningWd two;

    @BeforeEach
    void start() throws Exception {
        postgres = new Postgres();
        realm = new Realm(folder);
        Parallel.<Object>run(List.of(
                () -> hive = realm.own(realm.software.hiveClient(HiveRelease.V3_1, folder.resolve("hive"))), () -> {
                    postgres.install();
                    return Parallel.<RunningWd>run(List.of(() -> one = replica("one"), () -> two = replica("two")));
                }));
    }

    /** It never polls, so what it knows of the other's tokens it has read because a client came. */
    private RunningWd replica(String name) throws Exception {
        String server = postgres.stateKeys("poll-interval: 10m") + """
                configuration-properties:
                  hive.metastore.sasl.enabled: true
                  hive.server2.authentication.kerberos.principal: wd/localhost@EXAMPLE.COM
                  hive.server2.authentication.kerberos.keytab: %s
                """.formatted(realm.software.keytab());
        return realm.serve(name, server, """
                primary-meta-store:
                  name: main
                  remote-meta-store-uris: %s
                  configuration-properties: {hive.metastore.sasl.enabled: false}
                """.formatted(metastore.uri()));
    }

    private void connect(RunningWd replica, String statement) throws Exception {
        hive.connect(replica.uri());
        hive.sql(statement);
    }

    @Test
    void aTokenAndItsCancelHoldOnTheOtherReplicaAndAnOutageShowsClientsNoAddress() throws Exception {
        connect(one, "alice ticket alice " + realm.software.keytab());
        connect(two, "bob ticket bob " + realm.software.keytab());
        String token = hive.sql("alice getDelegationToken alice bob").get(0);
        String spare = hive.sql("alice getDelegationToken alice bob").get(0);

        connect(two, "job token " + token);
        hive.sql("job tableExists sales shared");
        assertThat(metastore.receivedCalls())
                .filteredOn(call -> call.method().startsWith("get_table"))
                .extracting(ReceivedCall::user)
                .containsExactly("alice");

        hive.sql("bob renewDelegationToken " + token);
        connect(one, "job token " + token);
        hive.sql("bob cancelDelegationToken " + token);
        assertThatThrownBy(() -> connect(one, "job token " + token))
                .hasMessageContaining("token of 'alice' was cancelled");

        String unread = hive.sql("alice getDelegationToken alice bob").get(0);
        postgres.stop();
        connect(two, "job token " + spare);
        assertOutage("job token " + unread, "is not known to this wd, which cannot read its state store");
        assertOutage("alice getDelegationToken alice bob", "the state store failed, so nothing has changed");
        assertOutage("bob renewDelegationToken " + spare, "the state store failed, so nothing has changed");
        assertOutage("bob cancelDelegationToken " + spare, "the state store failed, so nothing has changed");
        assertThat(one.process().log()).contains(":" + postgres.port + "/wd");
    }

    private void assertOutage(String statement, String cause) {
        assertThatThrownBy(() -> hive.sql(statement))
                .hasMessageContaining(cause)
                .message()
                .doesNotContain("jdbc:", "postgres", ":" + postgres.port);
    }
}
