package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.Tables;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Hive's command line with DbTxnManager, which takes a shared lock even for a SELECT. */
class HiveCliIT {
    @Nested
    class Cli23 extends Session {
        Cli23() {
            super("2.3.10");
        }
    }

    @Nested
    @Tag("full")
    class Cli40 extends Session {
        Cli40() {
            super("4.0.1");
        }
    }

    abstract static class Session extends ClientSuite {
        private final String version;

        Session(String version) {
            this.version = version;
        }

        @Override
        SqlSession startClient() throws Exception {
            return Clients.hiveCli(version, estate.folder("cli-" + version));
        }

        @ParameterizedTest
        @MethodSource(PREFIXED)
        void selectsFromAReadOnlyFederatedTableUnderALockOnThePrimary(Route route) throws Exception {
            newDatabase(route);
            createTableOnTheOwner(route.owner());
            try (RunningWd wd = estate.startWd(route.primary(), Estate.READ_ONLY);
                    ThriftClient primary = estate.direct(route.primary())) {
                client.connect(wd.uri());
                long before = nextLockId(primary);

                assertThat(run("SELECT * FROM $db.t WHERE p = 'b'")).containsExactly("2, b");

                assertThat(nextLockId(primary)).as("the SELECT took one lock").isEqualTo(before + 2);
                assertThatThrownBy(() -> run("DROP TABLE $db.t")).isInstanceOf(SQLException.class);
                assertThat(storedTables()).containsExactly("t");
                // The session must end while its wd is there.
                client.connect(estate.wd(route.primary()).uri());
            }
        }

        private void createTableOnTheOwner(HiveRelease owner) throws Exception {
            Path rows = estate.folder("rows");
            Files.writeString(Files.createDirectories(rows.resolve("p=a")).resolve("rows"), "1\n");
            Files.writeString(Files.createDirectories(rows.resolve("p=b")).resolve("rows"), "2\n");
            try (ThriftClient direct = estate.direct(owner)) {
                Table table = Tables.partitioned(ownName, "t");
                table.getSd().setLocation(rows.toUri().toString());
                direct.create_table(table);
                direct.append_partition(ownName, "t", List.of("a"));
                direct.append_partition(ownName, "t", List.of("b"));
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
