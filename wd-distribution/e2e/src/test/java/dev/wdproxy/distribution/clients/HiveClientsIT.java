package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.SqlSession;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** HiveMetaStoreClient of each release, with no setting but the URI. */
class HiveClientsIT {
    @Nested
    class Client23 extends Session {
        Client23() {
            super("2.3.10");
        }
    }

    @Nested
    class Client31 extends Session {
        Client31() {
            super("3.1.3");
        }
    }

    @Nested
    class Client40 extends Session {
        Client40() {
            super("4.0.1");
        }
    }

    @Nested
    class Client41 extends Session {
        Client41() {
            super("4.1.0");
        }
    }

    abstract static class Session extends ClientSuite {
        private final String version;

        Session(String version) {
            this.version = version;
        }

        @Override
        SqlSession startClient() throws Exception {
            return Clients.hiveClient(version, estate.folder("client-" + version));
        }

        @ParameterizedTest
        @MethodSource(EACH_ROLE)
        void managesTables(Route route) throws Exception {
            take(route);
            assertThat(run("getAllDatabases")).contains(db);
            assertThat(run("getDatabases $db*")).containsExactly(db);
            assertThat(run("getDatabase $db")).containsExactly(db);

            run("createTable $db t");
            assertThat(run("getAllTables $db")).containsExactly("t");
            assertThat(run("getTable $db t")).containsExactly(db + ".t");
            assertThat(run("getTableObjectsByName $db t")).containsExactly(db + ".t");
            assertThat(run("getTableMeta $db *")).containsExactly(db + ".t");
            assertThat(run("getSchema $db t")).containsExactly("id", "p");
            assertThat(run("lock $db t")).containsExactly("ACQUIRED");
            run("alter_table $db t altered");
            assertThat(storedTable("t").getParameters()).containsEntry("comment", "altered");

            run("dropTable $db t");
            assertThat(storedTables()).isEmpty();
            assertThat(run("tableExists $db t")).containsExactly("false");
            assertThatThrownBy(() -> run("getTable $db t")).hasMessageStartingWith("NoSuchObjectException");
        }

        @ParameterizedTest
        @MethodSource(EACH_ROLE)
        void managesPartitions(Route route) throws Exception {
            take(route);
            run("createTable $db t");
            run("add_partitions $db t a b");
            String a = db + ".t/a";
            String b = db + ".t/b";

            assertThat(run("listPartitionNames $db t")).containsExactly("p=a", "p=b");
            assertThat(run("listPartitions $db t")).containsExactly(a, b);
            assertThat(run("getPartition $db t a")).containsExactly(a);
            assertThat(run("getPartitionsByNames $db t p=b")).containsExactly(b);
            assertThat(run("listPartitionsByFilter $db t p='a'")).containsExactly(a);
            assertThat(run("listPartitionsByExpr $db t b")).containsExactly(b);

            run("renamePartition $db t b c");
            run("dropPartition $db t a");
            assertThat(storedPartitions("t")).containsExactly("p=c");
        }

        @ParameterizedTest
        @MethodSource(EACH_ROLE)
        void managesFunctions(Route route) throws Exception {
            take(route);
            run("createFunction $db f");
            try {
                assertThat(run("getFunctions $db")).containsExactly("f");
                assertThat(run("getAllFunctions")).contains(db + ".f");
            } finally {
                run("dropFunction $db f");
            }
            assertThat(run("getFunctions $db")).isEmpty();
        }

        @ParameterizedTest
        @EnumSource
        void managesDatabasesAndTransactionsOnThePrimary(HiveRelease primary) throws Exception {
            take(new Route(primary, primary));
            String created = estate.newName("created");

            run("createDatabase " + created);
            run("createTable " + created + " t");
            assertThat(storedDatabases()).contains(created);
            run("dropDatabase " + created);
            assertThat(storedDatabases()).doesNotContain(created);

            assertThat(run("openTxn")).containsExactly("false, true");
        }
    }
}
