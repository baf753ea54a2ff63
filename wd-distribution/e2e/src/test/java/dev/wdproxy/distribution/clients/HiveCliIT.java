package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Function;
import org.apache.hadoop.hive.metastore.api.FunctionType;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Hive's command line with DbTxnManager, which takes a shared lock even for a SELECT. */
class HiveCliIT {
    @Nested
    class Cli23 extends Session {
        Cli23() {
            super("2.3.10", new Route(HiveRelease.V4_0, HiveRelease.V2_3));
        }
    }

    @Nested
    @Tag("full")
    class Cli40 extends Session {
        Cli40() {
            super("4.0.1", new Route(HiveRelease.V3_1, HiveRelease.V4_0));
        }
    }

    abstract static class Session extends ClientSuite {
        private final String version;

        /** Without wd, the command line is sure to work only with a metastore of its own release. */
        private final Route toOwnRelease;

        Session(String version, Route toOwnRelease) {
            this.version = version;
            this.toOwnRelease = toOwnRelease;
        }

        @Override
        SqlSession startClient() throws Exception {
            return Clients.hiveCli(version, estate.folder("cli-" + version));
        }

        @ParameterizedTest
        @MethodSource(PREFIXED)
        void selectsFromAReadOnlyFederatedTableUnderALockOnThePrimary(Route route) throws Exception {
            newDatabase(route);
            createTable(route.owner(), Map.of("a", 1, "b", 2));
            try (RunningWd wd = estate.startWd(route.primary(), Estate.READ_ONLY);
                    ThriftClient primary = estate.direct(route.primary())) {
                client.connect(wd.uri());
                long before = nextLockId(primary);

                assertThat(run("SELECT * FROM $db.t WHERE p = 'b'")).containsExactly("2, b");

                assertThat(nextLockId(primary)).as("the SELECT took one lock").isEqualTo(before + 2);
                assertThatThrownBy(() -> run("DROP TABLE $db.t")).isInstanceOf(SQLException.class);
                assertThat(storedTables()).containsExactly("t");
                // The session must end while its wd is there.
                connectThroughWd();
            }
        }

        @Test
        void aViewReadsItsOwnMetastoresRows() throws Exception {
            newDatabaseWithANamesake(toOwnRelease);
            connectToTheOwner();
            run("USE $own");
            run("CREATE VIEW v AS SELECT * FROM t");
            run("CREATE VIEW nested AS WITH c AS (SELECT p FROM $own.v) SELECT upper($own.p), '$own.t' FROM c $own");
            List<String> rows = List.of("OWNER, " + ownName + ".t");
            assertThat(run("SELECT * FROM nested")).isEqualTo(rows);

            connectThroughWd();
            assertThat(run("SELECT * FROM $own.t")).containsExactly("2, primary");
            assertThat(run("SELECT * FROM $db.v")).containsExactly("1, owner");
            assertThat(run("SELECT * FROM $db.nested")).isEqualTo(rows);
        }

        @Test
        void aViewMadeThroughWdWorksOnBothSidesAndSurvivesAnEdit() throws Exception {
            newDatabaseWithANamesake(toOwnRelease);
            connectThroughWd();
            run("CREATE VIEW $db.w AS SELECT * FROM $db.t");
            run("ALTER VIEW $db.w SET TBLPROPERTIES ('edited' = 'yes')");
            assertThat(run("SELECT * FROM $db.w")).containsExactly("1, owner");

            Table stored = storedTable("w");
            assertThat(stored.getParameters()).containsEntry("edited", "yes");
            assertThat(stored.getViewOriginalText()).isEqualTo("SELECT * FROM " + ownName + ".t");
            assertThat(stored.getViewExpandedText()).endsWith("FROM `" + ownName + "`.`t`");
            connectToTheOwner();
            assertThat(run("SELECT * FROM $own.w")).containsExactly("1, owner");
        }

        @Test
        void callsAPrefixedPrimarysFunctionsWithAndWithoutThePrefix() throws Exception {
            HiveRelease release = toOwnRelease.owner();
            newDatabase(new Route(release, release));
            try (ThriftClient primary = estate.direct(release)) {
                for (String database : List.of(ownName, "default")) {
                    primary.create_function(new Function(
                            ownName + "_upper",
                            database,
                            "org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper",
                            "alice",
                            PrincipalType.USER,
                            0,
                            FunctionType.JAVA,
                            List.of()));
                }
            }
            try (RunningWd wd = estate.startWd(release, "a_", Estate.READ_ONLY)) {
                client.connect(wd.uri());
                // Hive lists functions once in a process's life.
                run("RELOAD FUNCTION");

                assertThat(run("SELECT $own.$own_upper('a'), a_$own.$own_upper('b'), $own_upper('c')"))
                        .containsExactly("A, B, C");
                connectThroughWd();
            }
        }

        /** A metastore numbers its locks one by one. This takes the next, and fails if the table is still locked. */
        private long nextLockId(ThriftClient metastore) throws Exception {
            LockResponse lock = metastore.lock(LocksIT.exclusive(db));
            metastore.unlock(new UnlockRequest(lock.getLockid()));
            assertThat(lock.getState()).isEqualTo(LockState.ACQUIRED);
            return lock.getLockid();
        }
    }
}
