package dev.wdproxy.distribution.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Parallel;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.Threads;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What clients and operators see of two replicas on one database. */
abstract class ReplicasContract {
    static final String WHITELIST = "access-control-type: READ_AND_WRITE_AND_CREATE_ON_DATABASE_WHITELIST";

    private static final String COMMON = "database-resolution: PREFIXED\nadmin-token: t";
    private static final String FEDERATIONS = "/api/admin/federations";
    private static final AtomicInteger TESTS = new AtomicInteger();

    @RegisterExtension
    final ProxyExtension one = new ProxyExtension();

    @RegisterExtension
    final ProxyExtension two = new ProxyExtension();

    private final String tables = "replicas" + TESTS.incrementAndGet();
    private final FakeMetastore primary = one.primary("a", FakeMetastore.builder(), WHITELIST);
    private final FakeMetastore remote = one.fake("r", FakeMetastore.builder().database("sales"));

    abstract SqlServer server();

    @BeforeEach
    void configureBoth() {
        primary.on("alter_database").answer(arguments -> null);
        two.primary("a", primary.uri(), WHITELIST);
        share(one, server().port, "poll-interval: 100ms");
        share(two, server().port, "poll-interval: 100ms");
    }

    private void share(ProxyExtension replica, int port, String keys) {
        share(replica, port, "", keys);
    }

    private void share(ProxyExtension replica, int port, String urlOptions, String keys) {
        replica.server(
                COMMON,
                "jdbc-state: {url: '%s?user=wd&password=%s%s', table-prefix: %s, %s}"
                        .formatted(server().url(port), SqlServer.PASSWORD, urlOptions, tables, keys));
    }

    static Database database(String name) {
        return new Database(name, null, null, Map.of());
    }

    static boolean isWritable(Iface client, String name) throws Exception {
        try {
            client.alter_database(name, database(name));
            return true;
        } catch (MetaException refusal) {
            assertThat(refusal.getMessage()).contains("writable-database-white-list");
            return false;
        }
    }

    private HttpResponse<String> federate(ProxyExtension replica, String name) throws Exception {
        String entry = "{\"name\": \"%s\", \"federationType\": \"FEDERATED\", \"remoteMetaStoreUris\": \"%s\"}"
                .formatted(name, remote.uri());
        return replica.http(
                FEDERATIONS,
                request -> request.header("Authorization", "Bearer t").POST(BodyPublishers.ofString(entry)));
    }

    @Test
    void aDatabaseCreatedThroughOneIsWritableThroughTheOtherWithoutAPoll() throws Exception {
        share(two, server().port, "poll-interval: 10m");
        Iface other = two.client();

        one.client().create_database(database("fresh"));

        assertThat(isWritable(other, "fresh")).isTrue();
        other.drop_database("fresh", true, true);
        Iface first = one.client();
        Threads.await(() -> !isWritable(first, "fresh"));
    }

    @Test
    void concurrentChangesThroughBothAllHoldOnBoth() throws Exception {
        List<Callable<Integer>> changes = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            ProxyExtension replica = i % 2 == 0 ? one : two;
            Iface client = replica.client();
            String name = "n" + i;
            expected.addAll(List.of(name, name + "_sales"));
            changes.add(() -> {
                client.create_database(database(name));
                return federate(replica, name).statusCode();
            });
        }

        assertThat(Parallel.run(changes)).containsOnly(200);

        for (Iface client : List.of(one.client(), two.client())) {
            Threads.await(() -> client.get_all_databases().containsAll(expected));
            for (int i = 0; i < 8; i++) {
                assertThat(isWritable(client, "n" + i)).isTrue();
            }
        }
        two.http(
                FEDERATIONS + "/n0",
                request -> request.header("Authorization", "Bearer t").DELETE());
        Iface first = one.client();
        Threads.await(() -> !first.get_all_databases().contains("n0_sales"));
    }

    @Test
    void anOutageStopsChangesButNotReads() throws Exception {
        Iface first = one.client();
        Iface second = two.client();
        first.create_database(database("before"));
        federate(one, "eu");
        Threads.await(() -> second.get_all_databases().contains("eu_sales"));

        server().stop();
        try {
            assertThatThrownBy(() -> second.create_database(database("during")))
                    .hasMessageContaining("was not created");
            assertThatThrownBy(() -> first.drop_database("before", true, true)).hasMessageContaining("was not dropped");
            HttpResponse<String> refusal = federate(two, "us");
            assertThat(refusal.statusCode()).isEqualTo(503);
            assertThat(refusal.body()).contains("nothing has changed");
            two.reload();
            for (Iface client : List.of(first, second)) {
                assertThat(client.get_all_databases())
                        .containsExactlyInAnyOrder("before", "default", "eu_default", "eu_sales");
                assertThat(isWritable(client, "before")).isTrue();
                assertThat(isWritable(client, "default")).isFalse();
            }
            // The federation's change, and perhaps one of the last known names.
            assertThat(two.http("/metrics").body())
                    .containsPattern("wd_state_store_failures_total\\{.*step=\"change\".*} [12]\\.0")
                    .containsPattern("wd_state_store_failures_total\\{.*step=\"read\".*} [1-9]")
                    .containsPattern("wd_state_store_duration_seconds_count\\{.*step=\"read\".*} [1-9]")
                    .containsPattern("wd_state_store_duration_seconds_count\\{.*step=\"change\".*} [1-9]");
        } finally {
            server().start();
        }

        second.create_database(database("after"));
        assertThat(federate(two, "us").statusCode()).isEqualTo(200);
        Threads.await(() -> first.get_all_databases().contains("us_sales"));
        assertThat(isWritable(first, "after")).isTrue();
        assertThat(String.join("\n", one.log()))
                .contains("Cannot read the state store", "Can read the state store again")
                .doesNotContain(SqlServer.PASSWORD);
    }

    @Test
    void aReadOnlyDatabaseStopsACreateBeforeTheMetastoreAndANewReplicasStart() throws Exception {
        Iface client = one.client();
        server().readOnly(true);
        try {
            assertThatThrownBy(() -> client.create_database(database("fresh"))).hasMessageContaining("was not created");
            assertThat(client.get_all_databases()).containsExactly("default");
            assertThatThrownBy(two::start).hasMessageContaining("the state store is not writable");
        } finally {
            server().readOnly(false);
        }
    }

    @Test
    void changesWhoseCommitGetsNoAnswerSayThatTheyMayHold() throws Exception {
        try (Cable cable = new Cable(server().port)) {
            // PostgreSQL's driver would spell out only a connection's first COMMIT, and the cable goes by the text.
            share(one, cable.port(), "&prepareThreshold=0", "timeout: 1s, poll-interval: 10m");
            Iface client = one.client();

            // The request has been noted by then, in a commit of its own.
            primary.on("create_database").answer(arguments -> {
                primary.direct().create_database(database("fresh"));
                cable.silenceAt(Cable.COMMIT, true);
                return null;
            });
            assertThatThrownBy(() -> client.create_database(database("fresh")))
                    .hasMessageContaining("was created, but may not have been added to the whitelist");
            cable.mend();
            cable.silenceAt(Cable.COMMIT, true);
            assertThat(federate(one, "eu").body()).contains("may yet hold");
            cable.mend();

            // With no polls, it takes a refused write to have the store read.
            assertThat(isWritable(client, "default")).isFalse();
            assertThat(isWritable(client, "fresh")).isTrue();
            Threads.await(() -> client.get_all_databases().contains("eu_sales"));
        }
    }

    @Test
    void theStateFileIsMovedOnceAndAClashStopsTheStart() throws Exception {
        for (ProxyExtension replica : List.of(one, two)) {
            String name = replica == one ? "eu" : "us";
            replica.server(COMMON).client().create_database(database(name));
            federate(replica, name);
            replica.stop();
            share(replica, server().port, "poll-interval: 100ms");
        }

        assertThat(one.client().get_all_databases()).contains("eu_sales");
        assertThat(isWritable(one.client(), "eu")).isTrue();
        one.client().drop_database("eu", true, true);
        one.stop();
        assertThat(isWritable(one.client(), "eu")).isFalse();

        assertThatThrownBy(two::start).hasMessageContaining("another value for 'federations' of 'wd.admin'");
        Path file = two.home().resolve("state/state.json");
        Files.writeString(file, Files.readString(file).replaceFirst("\"federations\" : .*", ""));
        assertThat(two.client().get_all_databases()).contains("eu_sales");
        assertThat(isWritable(one.client(), "us")).isTrue();
        assertThat(file.resolveSibling("state.json.moved")).exists();
    }
}
