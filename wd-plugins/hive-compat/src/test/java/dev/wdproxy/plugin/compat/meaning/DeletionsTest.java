package dev.wdproxy.plugin.compat.meaning;

import static dev.wdproxy.plugin.compat.meaning.TableKinds.EXTERNAL;
import static dev.wdproxy.plugin.compat.meaning.TableKinds.PURGE;
import static dev.wdproxy.spi.operation.HiveVersion.V2_3;
import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_1;
import static dev.wdproxy.testkit.fake.ReceivedCallsAssert.assertThatCalls;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.support.table.TableParameters;
import dev.wdproxy.testkit.fake.DatabaseSeed;
import dev.wdproxy.testkit.fake.FakeMetastore;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.DropDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.DropPartitionsExpr;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.DropTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.alter_table_with_environment_context_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_database_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_partitions_req_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_table_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.drop_table_with_environment_context_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_req_args;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeletionsTest extends Generations {
    private static final String DROP_TABLE = "drop_table_with_environment_context";

    /** The tables of which a real server would have deleted files. */
    private final List<String> deleted = new CopyOnWriteArrayList<>();

    private static void tables(DatabaseSeed db) {
        db.table("managed", Generations::managed)
                .table("external")
                .table(
                        "purged",
                        t -> t.parameter(PURGE, "true")
                                .partitionKey("p", "string")
                                .partition("a")
                                .partition("b"));
    }

    private void serve(HiveVersion version) throws TException {
        start(version, DeletionsTest::tables);
        fake.on("drop_table").answer(drop_table_args.class, call -> drop(call.getName(), call.isDeleteData()));
        fake.on(DROP_TABLE)
                .answer(
                        drop_table_with_environment_context_args.class,
                        call -> drop(call.getName(), call.isDeleteData()));
        fake.on("drop_partitions_req").answer(drop_partitions_req_args.class, call -> {
            note(call.getReq().getTblName(), call.getReq().isDeleteData());
            return direct.drop_partitions_req(call.getReq());
        });
        fake.on("drop_database").answer(drop_database_args.class, call -> {
            for (String table : direct.get_all_tables("d")) {
                note(table, call.isDeleteData());
            }
            direct.drop_database("d", true, true);
            return null;
        });
    }

    private Object drop(String table, boolean deleteData) throws TException {
        note(table, deleteData);
        direct.drop_table("d", table, deleteData);
        return null;
    }

    private void note(String name, boolean deleteData) throws TException {
        Table table = stored(name);
        boolean purges = fake.version().isAtLeast(V4_0_0) && TableParameters.isTrue(table, PURGE);
        if (deleteData && (purges || !TableParameters.isTrue(table, EXTERNAL))) {
            deleted.add(name);
        }
    }

    private void dropByHive4(String table, boolean deleteData) throws TException {
        DropTableRequest request = new DropTableRequest("d", table);
        request.setCatalogName("hive");
        request.setDeleteData(deleteData);
        request.setDropPartitions(true);
        client.drop_table_req(request);
    }

    private static DropPartitionsRequest partitions(RequestPartsSpec parts) {
        DropPartitionsRequest request = new DropPartitionsRequest("d", "purged", parts);
        request.setCatName("hive");
        request.setDeleteData(true);
        request.setIfExists(true);
        return request;
    }

    private void dropPartition() throws TException {
        client.drop_partitions_req(partitions(RequestPartsSpec.names(List.of("p=a"))));
    }

    @ParameterizedTest
    @EnumSource(names = {"V2_3", "V3_1"})
    void hive4sDropPurgesOnAnOlderServer(HiveVersion version) throws Exception {
        serve(version);

        for (String table : List.of("managed", "external", "purged")) {
            dropByHive4(table, true);
        }

        assertThat(deleted).containsExactly("managed", "purged");
        assertThat(direct.get_all_tables("d")).isEmpty();
    }

    @Test
    void aDropThatAsksForNoDeletionGetsNone() throws Exception {
        serve(V3_1);

        dropByHive4("purged", false);

        assertThat(deleted).isEmpty();
        assertThatCalls(fake).hasNoCall("alter_table_with_environment_context");
    }

    @ParameterizedTest
    @EnumSource(names = {"V2_3", "V4_0_1"})
    void anOlderClientsDropsKeepAnExternalTablesFiles(HiveVersion version) throws Exception {
        serve(version);

        readByOlder("purged");
        dropPartition();
        client.drop_table("d", "purged", true);
        client.drop_table("d", "managed", true);

        assertThat(deleted).containsExactly("managed");
        assertThat(direct.get_all_tables("d")).containsExactly("external");
    }

    @Test
    void afterItsPartitionsArePurgedTheTableIsAsItWas() throws Exception {
        serve(V2_3);
        Table before = stored("purged");

        readByHive4("purged");
        dropPartition();

        assertThat(deleted).containsExactly("purged");
        assertThat(direct.get_partition_names("d", "purged", ALL)).containsExactly("p=b");
        assertThat(stored("purged")).isEqualTo(before);
    }

    @Test
    void hive4sCascadePurgesAndKeepsAsHive4Would() throws Exception {
        serve(V3_1);
        Table kept = stored("managed");
        kept.setTableName("kept");
        kept.putToParameters(PURGE, "false");
        direct.create_table(kept);
        DropDatabaseRequest request = new DropDatabaseRequest("d", false, true, true);
        request.setCatalogName("hive");

        client.drop_database_req(request);

        assertThat(deleted).containsExactlyInAnyOrder("managed", "purged");
        assertThat(direct.get_all_databases()).containsExactly("default");
    }

    @Test
    void anOlderClientsCascadeKeepsAnExternalTablesFiles() throws Exception {
        serve(V4_0_1);

        client.drop_database("d", true, true);

        assertThat(deleted).containsExactly("managed");
    }

    @Test
    void aCascadeOfTheDefaultDatabaseIsRefusedWithItsTablesInPlace() throws Exception {
        start(FakeMetastore.builder().version(V4_0_1).database("default", DeletionsTest::tables));

        assertThatThrownBy(() -> client.drop_database("default", true, true))
                .hasMessageContaining("Can not drop default database");

        assertThat(direct.get_all_tables("default")).containsExactlyInAnyOrder("managed", "external", "purged");
    }

    @ParameterizedTest
    @EnumSource(names = {"V2_3", "V3_1"})
    void anIcebergCommitOutlivesADropThatFails(HiveVersion version) throws Exception {
        start(version, db -> db.table("ice", t -> t.parameter(PURGE, "true").parameter("metadata_location", "1")));
        Table committed = stored("ice");
        committed.putToParameters("metadata_location", "2");
        // wd reads it once to decide, and once to alter it. The commit comes right after that.
        AtomicInteger reads = new AtomicInteger();
        fake.on("get_table_req").answer(get_table_req_args.class, call -> {
            GetTableResult read = direct.get_table_req(call.getReq());
            if (reads.incrementAndGet() == 2) {
                direct.alter_table("d", "ice", committed);
            }
            return read;
        });
        fake.on(DROP_TABLE).fail(new MetaException("no"));

        assertThatThrownBy(() -> dropByHive4("ice", true)).isEqualTo(new MetaException("no"));

        assertThat(stored("ice")).isEqualTo(committed);
    }

    @Test
    void aTableThatWasReadDuringAPurgeIsExternalWhenItIsWrittenBack() throws Exception {
        serve(V2_3);
        List<Table> read = new CopyOnWriteArrayList<>();
        fake.on("alter_table_with_environment_context")
                .times(1)
                .answer(alter_table_with_environment_context_args.class, call -> {
                    direct.alter_table("d", "purged", call.getNew_tbl());
                    read.add(stored("purged"));
                    return null;
                });
        readByHive4("purged");
        dropPartition();
        assertThat(read.get(0).getTableType()).isEqualTo("MANAGED_TABLE");
        deleted.clear();

        client.alter_table("d", "purged", read.get(0));
        client.drop_table("d", "purged", true);

        assertThat(deleted).isEmpty();
    }

    @Test
    void aPurgeWaitsForADropThatIsUnderWay() throws Exception {
        Turns turns = new Turns();
        turns.share("d");
        Thread purge = new Thread(new FutureTask<Void>(() -> {
            turns.take("d");
            return null;
        }));

        purge.start();
        while (purge.isAlive() && purge.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }

        assertThat(purge.isAlive()).isTrue();
        turns.unshare("d");
        purge.join();
    }

    @Test
    void hive4TurnsThePurgeOffByAnAlterButNotByACreate() throws Exception {
        serve(V2_3);
        Table table = stored("managed");
        table.putToParameters(PURGE, "false");
        direct.alter_table("d", "managed", table);
        table.setTableName("created");
        client.create_table_req(new CreateTableRequest(table));

        dropByHive4("managed", true);
        dropByHive4("created", true);

        assertThat(deleted).containsExactly("created");
    }

    @ParameterizedTest
    @EnumSource(names = {"V3_1", "V4_0_1"})
    void aClientThatHasShownNothingIsRefusedOnlyWhereItMatters(HiveVersion version) throws Exception {
        serve(version);

        assertThatThrownBy(this::dropPartition).hasMessageContaining("the client has not shown which it is");
        client.drop_table_with_environment_context("@hive#d", "managed", true, null);

        assertThat(deleted).containsExactly("managed");
        assertThat(direct.get_partition_names("d", "purged", ALL)).hasSize(2);
    }

    @Test
    void aRefusedDropChangesNothing() throws Exception {
        start(V3_1, DeletionsTest::tables);
        Table before = stored("purged");
        fake.on(DROP_TABLE).fail(new MetaException("no"));

        assertThatThrownBy(() -> dropByHive4("purged", true)).isEqualTo(new MetaException("no"));
        assertThat(stored("purged")).isEqualTo(before);
    }

    @Test
    void aDropWhoseAnswerIsLostIsNotSentAgain() throws Exception {
        start(V3_1, DeletionsTest::tables);
        Table before = stored("purged");
        fake.on(DROP_TABLE).dropBefore();

        assertThatThrownBy(() -> dropByHive4("purged", true)).hasMessageContaining("the outcome is unknown");
        assertThatCalls(fake).hasCalls(DROP_TABLE, 1);
        assertThat(stored("purged")).isEqualTo(before);
    }

    @Test
    void ifTheTableCannotBePutBackTheErrorSaysSoAndTheNextDropMendsIt() throws Exception {
        start(V3_1, DeletionsTest::tables);
        Table before = stored("purged");
        fake.on("drop_partitions_req").answer(drop_partitions_req_args.class, call -> {
            fake.on("alter_table_with_environment_context").fail(new MetaException("no"));
            return direct.drop_partitions_req(call.getReq());
        });
        readByHive4("purged");

        assertThatThrownBy(this::dropPartition)
                .hasMessageContaining("the partitions were dropped, and wd could not make 'd.purged' external again");
        fake.clearFaults();
        client.drop_partitions_req(partitions(RequestPartsSpec.names(List.of("p=b"))));

        assertThat(stored("purged")).isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource(names = {"V2_3", "V3_1", "V4_0_1"})
    void msckDropsExactlyThePartitionsThatItLists(HiveVersion version) throws Exception {
        start(
                version,
                db -> db.table(
                        "purged",
                        t -> t.partitionKey("n", "int")
                                .partitionKey("p", "string")
                                .partition("7", "a")
                                .partition("007", "a")
                                .partition("7", "x:') OR (y")
                                .partition("8", "a")));
        String text = "(n='7' AND p='a') OR (n='7' AND p='x%3A%27) OR (y') OR (n='9' AND p='a')";
        String cut = "(n='8' AND p='a') OR (n='7'";

        client.drop_partitions_req(partitions(expression(text)));
        assertThatThrownBy(() -> client.drop_partitions_req(partitions(expression(cut))))
                .isInstanceOf(TException.class);

        assertThat(direct.get_partition_names("d", "purged", ALL)).containsExactly("n=007/p=a", "n=8/p=a");
    }

    private static RequestPartsSpec expression(String text) {
        return RequestPartsSpec.exprs(List.of(new DropPartitionsExpr(ByteBuffer.wrap(text.getBytes(UTF_8)))));
    }
}
