package dev.wdproxy.distribution.state;

import static dev.wdproxy.distribution.state.ReplicasContract.database;
import static dev.wdproxy.distribution.state.ReplicasContract.isWritable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Child;
import dev.wdproxy.distribution.harness.Installation;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.ThriftClient;
import dev.wdproxy.distribution.harness.WdConfig;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** All tests of jdbc-state, on one server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class JdbcStateSuite {
    private final SqlServer server;

    JdbcStateSuite(SqlServer server) {
        this.server = server;
    }

    @BeforeAll
    void install() throws Exception {
        server.install();
    }

    @AfterAll
    void remove() throws IOException {
        server.close();
    }

    @Nested
    class Store extends StoreContract {
        @Override
        SqlServer server() {
            return server;
        }
    }

    @Nested
    class Replicas extends ReplicasContract {
        @Override
        SqlServer server() {
            return server;
        }
    }

    @Test
    void worksFromTheArchiveAndPrintsNoPassword(@TempDir Path folder) throws Exception {
        Installation installation = Installation.unpack(folder);
        try (FakeMetastore primary = FakeMetastore.builder().start()) {
            primary.on("alter_database").answer(arguments -> null);
            String federation = "primary-meta-store: {name: a, remote-meta-store-uris: '%s', %s}"
                    .formatted(primary.uri(), ReplicasContract.WHITELIST);
            String keys = "logging.level.root: trace\njdbc-state.url: " + server.url(server.port) + "?user=wd&password="
                    + SqlServer.PASSWORD;
            WdConfig wrong = WdConfig.write(folder.resolve("wrong"), keys + "x", federation);
            try (Child refused = Child.start("wd", installation.wd("serve", wrong), folder.resolve("wrong.log"));
                    RunningWd one = installation.serve(WdConfig.write(folder.resolve("one"), keys, federation));
                    RunningWd two = installation.serve(WdConfig.write(folder.resolve("two"), keys, federation));
                    ThriftClient first = ThriftClient.connect(one.port());
                    ThriftClient second = ThriftClient.connect(two.port())) {
                first.create_database(database("fresh"));

                assertThat(isWritable(second, "fresh")).isTrue();
                assertThat(one.process().log()).doesNotContain(SqlServer.PASSWORD, "WARN", "ERROR");
                assertThat(refused.awaitExit()).isEqualTo(2);
                assertThat(refused.log())
                        .containsPattern("authentication failed|Access denied")
                        .doesNotContain(SqlServer.PASSWORD);
            }
        }
    }

    @Test
    void commandsThatReportReadTheStoreAndCreateNothing(@TempDir Path folder) throws Exception {
        Installation installation = Installation.unpack(folder);
        try (FakeMetastore primary = FakeMetastore.builder().start()) {
            WdConfig config = WdConfig.write(
                    folder.resolve("config"),
                    "jdbc-state: {url: '%s', user: wd, password: '%s', table-prefix: reports}"
                            .formatted(server.url(server.port), SqlServer.PASSWORD),
                    "primary-meta-store: {name: a, remote-meta-store-uris: '%s', %s}"
                            .formatted(primary.uri(), ReplicasContract.WHITELIST));

            assertThat(run(installation, config, "check", "--connect")).contains("is valid");
            assertThat(run(installation, config, "explain", "fresh")).contains("Writable:  no");
            assertThat(run(installation, config, "assemble", "-o", folder.resolve("wd.tgz") + ""))
                    .containsPattern("jdbc-state .*: jdbc-state is set at");
            for (String table : List.of("reports_head", "reports_entries")) {
                assertThatThrownBy(() -> server.execute("SELECT * FROM " + table))
                        .hasMessageFindingMatch("(does not|doesn't) exist");
            }

            try (RunningWd wd = installation.serve(config);
                    ThriftClient client = ThriftClient.connect(wd.port())) {
                client.create_database(database("fresh"));
            }
            server.readOnly(true);
            try {
                assertThat(run(installation, config, "explain", "fresh")).contains("Writable:  yes");
            } finally {
                server.readOnly(false);
            }
        }
    }

    private static String run(Installation installation, WdConfig config, String... arguments) throws Exception {
        Path log = Files.createTempFile(config.folder(), arguments[0], ".log");
        Child.run("wd", Installation.script(installation.home().resolve("bin/wd"), config, arguments), log);
        return Files.readString(log);
    }
}
