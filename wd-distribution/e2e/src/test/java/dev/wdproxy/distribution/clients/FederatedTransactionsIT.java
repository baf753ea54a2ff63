package dev.wdproxy.distribution.clients;

import static dev.wdproxy.distribution.harness.HiveRelease.V2_3;
import static dev.wdproxy.distribution.harness.HiveRelease.V3_1;
import static dev.wdproxy.distribution.harness.HiveRelease.V4_0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.distribution.harness.Clients;
import dev.wdproxy.distribution.harness.RunningWd;
import dev.wdproxy.distribution.harness.SqlSession;
import dev.wdproxy.distribution.harness.Tables;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.CompactionInfoStruct;
import org.apache.hadoop.hive.metastore.api.CompactionRequest;
import org.apache.hadoop.hive.metastore.api.CompactionType;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TxnInfo;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real engines read transactional tables behind a prefix. The tests play the owner's writers and its compactor. */
@Tag("full")
class FederatedTransactionsIT {
    static Stream<Route> routes() {
        return Stream.of(new Route(V4_0, V3_1), new Route(V3_1, V4_0));
    }

    @Nested
    class Hive4 extends Reader {
        @Override
        SqlSession startClient() throws Exception {
            return Clients.hiveCli(
                    "4.0.1",
                    estate.folder("cli-4.0.1"),
                    Map.of(
                            "hive.support.concurrency", "true",
                            "hive.txn.manager", "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
                            // As HiveServer2 has them. Without any, Hive 4 creates no transactional table.
                            "hive.metastore.client.capabilities",
                                    "EXTREAD,EXTWRITE,HIVEFULLACIDREAD,HIVEFULLACIDWRITE,HIVEMANAGEDINSERTREAD,HIVEMANAGEDINSERTWRITE"));
        }

        @ParameterizedTest
        @MethodSource(ROUTES)
        void readsCommittedRowsOnlyBesideANamesakeOnThePrimary(Route route) throws Exception {
            take(route);
            estate.createDatabase(route.primary(), ownName);
            try (ThriftClient owner = estate.direct(route.owner());
                    ThriftClient primary = estate.direct(route.primary())) {
                Path namesake = createInsertOnly(primary);
                primary.commit_txn(new CommitTxnRequest(write(primary, namesake, 100)));
                Path folder = createInsertOnly(owner);
                owner.commit_txn(new CommitTxnRequest(write(owner, folder, 1)));
                long open = write(owner, folder, 2);
                owner.abort_txn(new AbortTxnRequest(write(owner, folder, 3)));
                owner.commit_txn(new CommitTxnRequest(write(owner, folder, 4)));

                assertThat(run("SELECT * FROM $db.t")).containsExactlyInAnyOrder("1", "4");
                owner.commit_txn(new CommitTxnRequest(open));
                assertThat(run("SELECT * FROM $db.t UNION ALL SELECT * FROM $own.t"))
                        .containsExactlyInAnyOrder("1", "2", "4", "100");
                assertThat(whileTheOwnerIsLocked(owner, "SELECT * FROM $db.t")).hasSize(3);
                assertThatThrownBy(() -> run("INSERT INTO $db.t VALUES (5)"))
                        .hasMessageContaining("transactions live on the primary");
                assertThat(companions(owner)).isEmpty();
            }
        }

        @Test
        void readsUpdatedAndDeletedRowsAsTheOwnerDoes() throws Exception {
            newDatabase(new Route(V3_1, V4_0));
            connectToTheOwner();
            run("CREATE TABLE $own.t (id int) STORED AS ORC TBLPROPERTIES ('transactional' = 'true')");
            run("INSERT INTO $own.t VALUES (1), (2), (3)");
            run("DELETE FROM $own.t WHERE id = 2");
            run("UPDATE $own.t SET id = 4 WHERE id = 3");

            connectThroughWd();
            assertThat(run("SELECT * FROM $db.t")).containsExactlyInAnyOrder("1", "4");
            assertThat(run("SELECT count(*) FROM $db.t")).containsExactly("2");
        }

        @Test
        void managesPlainTablesOfANewDatabaseWithinThePrimarysTransactions() throws Exception {
            newDatabaseWithANamesake(new Route(V3_1, V4_0));
            try (RunningWd wd = estate.startWd(V3_1, "access-control-type: READ_AND_WRITE_AND_CREATE")) {
                client.connect(wd.uri());
                run("CREATE DATABASE $db_new LOCATION '%s' MANAGEDLOCATION '%s'"
                        .formatted(
                                estate.folder("external").toUri(),
                                estate.folder("managed").toUri()));
                run("CREATE TABLE $db_new.c (id int) PARTITIONED BY (p string)");
                run("INSERT INTO $db_new.c SELECT * FROM $db.t UNION ALL SELECT * FROM $own.t");
                run("ALTER TABLE $db_new.c PARTITION (p = 'primary') RENAME TO PARTITION (p = 'copy')");
                run("ANALYZE TABLE $db_new.c COMPUTE STATISTICS");
                run("ALTER TABLE $db_new.c DROP PARTITION (p = 'owner')");
                assertThat(run("SELECT * FROM $db_new.c")).containsExactly("2, copy");
                assertThat(storedDatabases()).contains(ownName + "_new");

                run("DROP DATABASE $db_new CASCADE");
                assertThat(storedDatabases()).doesNotContain(ownName + "_new");
                connectThroughWd();
            }
        }

        @Test
        void neverSkipsCompactedFiles() throws Exception {
            take(new Route(V3_1, V4_0));
            try (ThriftClient owner = estate.direct(V4_0);
                    ThriftClient primary = estate.direct(V3_1)) {
                Path folder = createInsertOnly(owner);
                owner.commit_txn(new CommitTxnRequest(write(owner, folder, 1)));
                advance(owner, advance(primary, 0) + 10);
                long compactor = compact(owner, folder);

                assertThatThrownBy(() -> run("SELECT * FROM $db.t"))
                        .hasMessageContaining("was compacted in its transaction " + compactor);
                advance(primary, compactor);
                assertThat(run("SELECT * FROM $db.t")).containsExactly("1");
            }
        }

        private long compact(ThriftClient owner, Path folder) throws Exception {
            owner.compact2(new CompactionRequest(ownName, "t", CompactionType.MAJOR));
            CompactionInfoStruct job = owner.find_next_compact("test").getCi();
            job.setHighestWriteId(1);
            job.setRunas("alice");
            long id = open(owner);
            owner.update_compactor_state(job, id);
            Files.move(folder.resolve(delta(1)), folder.resolve("base_0000001_v%07d".formatted(id)));
            owner.mark_compacted(job);
            owner.commit_txn(new CommitTxnRequest(id));
            return id;
        }

        /** Commits empty transactions until one has at least that id, which it returns. */
        private long advance(ThriftClient metastore, long to) throws TException {
            long id;
            do {
                id = open(metastore);
                metastore.commit_txn(new CommitTxnRequest(id));
            } while (id < to);
            return id;
        }
    }

    @Nested
    class Hive2 extends Reader {
        @Override
        SqlSession startClient() throws Exception {
            return Clients.hiveCli("2.3.10", estate.folder("cli-2.3.10"));
        }

        @Test
        void copiesPlainTablesToTheOwnerButIsRefusedATransactionalOne() throws Exception {
            newDatabaseWithANamesake(new Route(V4_0, V2_3));
            connectToTheOwner();
            run("CREATE TABLE $own.acid (id int) CLUSTERED BY (id) INTO 1 BUCKETS STORED AS ORC"
                    + " TBLPROPERTIES ('transactional' = 'true')");
            connectThroughWd();

            run("INSERT INTO $db.t PARTITION (p = 'copy') SELECT id FROM $own.t");

            assertThat(run("SELECT * FROM $db.t")).containsExactlyInAnyOrder("1, owner", "2, copy");
            assertThatThrownBy(() -> run("SELECT * FROM $db.acid")).hasMessageContaining("acquiring locks");
            try (ThriftClient owner = estate.direct(V2_3)) {
                assertThat(locks(owner)).isEmpty();
            }
        }
    }

    @Nested
    class Trino extends Reader {
        @Override
        SqlSession startClient() throws Exception {
            return Clients.trino(estate.folder("trino"));
        }

        /** The table has no files, since Trino could not read them here. */
        @ParameterizedTest
        @MethodSource(ROUTES)
        void readsUnderATransactionAndALockOnTheOwner(Route route) throws Exception {
            take(route);
            try (ThriftClient owner = estate.direct(route.owner())) {
                createInsertOnly(owner);

                assertThat(whileTheOwnerIsLocked(owner, "SELECT * FROM $db.t")).isEmpty();
            }
        }
    }

    abstract static class Reader extends ClientSuite {
        static final String ROUTES = "dev.wdproxy.distribution.clients.FederatedTransactionsIT#routes";

        /** Creates t, and returns its folder. */
        Path createInsertOnly(ThriftClient metastore) throws Exception {
            Table table = Tables.partitioned(ownName, "t");
            table.setPartitionKeys(List.of());
            table.setTableType("MANAGED_TABLE");
            table.setParameters(Map.of("transactional", "true", "transactional_properties", "insert_only"));
            CreateTableRequest request = new CreateTableRequest(table);
            request.setProcessorCapabilities(List.of("HIVEMANAGEDINSERTWRITE"));
            if (metastore.getVersion().startsWith("4")) {
                metastore.create_table_req(request);
            } else {
                metastore.create_table(table);
            }
            GetTableRequest stored = new GetTableRequest(ownName, "t");
            stored.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
            return Path.of(URI.create(
                    metastore.get_table_req(stored).getTable().getSd().getLocation()));
        }

        /** Writes one row to t, and returns the transaction, still open. */
        long write(ThriftClient metastore, Path folder, int row) throws Exception {
            long id = open(metastore);
            AllocateTableWriteIdsRequest request = new AllocateTableWriteIdsRequest(ownName, "t");
            request.setTxnIds(List.of(id));
            long writeId = metastore
                    .allocate_table_write_ids(request)
                    .getTxnToWriteIds()
                    .get(0)
                    .getWriteId();
            Files.writeString(
                    Files.createDirectories(folder.resolve(delta(writeId))).resolve("000000_0"), row + "\n");
            return id;
        }

        /** Stops a query halfway with an exclusive lock, to see what it holds on the owner, and that it lets go. */
        List<String> whileTheOwnerIsLocked(ThriftClient owner, String query) throws Exception {
            long exclusive = owner.lock(LocksIT.exclusive(ownName)).getLockid();
            FutureTask<List<String>> rows = new FutureTask<>(() -> run(query));
            new Thread(rows).start();
            await(() -> rows.isDone() || locks(owner).size() > 1);
            List<ShowLocksResponseElement> held = locks(owner);
            List<Long> companions = companions(owner);
            owner.unlock(new UnlockRequest(exclusive));

            List<String> answer = rows.get();
            assertThat(held)
                    .filteredOn(lock -> lock.getLockid() != exclusive)
                    .singleElement()
                    .returns(LockType.SHARED_READ, ShowLocksResponseElement::getType)
                    .matches(lock -> companions.equals(List.of(lock.getTxnid())));
            await(() -> companions(owner).isEmpty());
            assertThat(locks(owner)).isEmpty();
            return answer;
        }

        private static void await(Callable<Boolean> condition) throws Exception {
            long deadline = System.nanoTime() + Duration.ofMinutes(5).toNanos();
            while (!condition.call()) {
                assertThat(deadline - System.nanoTime()).as("patience left").isPositive();
                Thread.sleep(200);
            }
        }

        List<ShowLocksResponseElement> locks(ThriftClient metastore) throws TException {
            ShowLocksRequest request = new ShowLocksRequest();
            request.setDbname(ownName);
            return metastore.show_locks(request).getLocks();
        }

        static List<Long> companions(ThriftClient metastore) throws TException {
            return metastore.get_open_txns_info().getOpen_txns().stream()
                    .filter(info -> info.getHostname().startsWith("wd:"))
                    .map(TxnInfo::getId)
                    .toList();
        }

        static long open(ThriftClient metastore) throws TException {
            return metastore
                    .open_txns(new OpenTxnRequest(1, "alice", "localhost"))
                    .getTxn_ids()
                    .get(0);
        }

        static String delta(long writeId) {
            return "delta_%07d_%07d_0000".formatted(writeId, writeId);
        }
    }
}
