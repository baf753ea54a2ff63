package dev.wdproxy.plugin.resolver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.Caller;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.testkit.Plugins;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.AbortTxnsRequest;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.CompactionType;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsInfoResponse;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsRequest;
import org.apache.hadoop.hive.metastore.api.GetValidWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.HeartbeatRequest;
import org.apache.hadoop.hive.metastore.api.HeartbeatTxnRangeRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.LockState;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NoSuchTxnException;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.ShowCompactResponse;
import org.apache.hadoop.hive.metastore.api.ShowCompactResponseElement;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ShowLocksResponseElement;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.add_write_ids_to_min_history_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.commit_txn_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_valid_write_ids_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.heartbeat_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.heartbeat_txn_range_args;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.lock_args;
import org.apache.hadoop.hive.metastore.api.TxnAbortedException;
import org.apache.hadoop.hive.metastore.api.TxnInfo;
import org.apache.hadoop.hive.metastore.api.TxnState;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The calls of Hive 3, Hive 4 and Trino as they read a transactional table of a read-only federated metastore. */
class TransactionalReadsTest {
    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().server("database-resolution: PREFIXED");

    final FakeMetastore a =
            proxy.primary("a", withTables(HiveVersion.V4_0_1), "access-control-type: READ_AND_WRITE_AND_CREATE");
    final List<ShowCompactResponseElement> compactions = new ArrayList<>();
    FakeMetastore b = federate(HiveVersion.V4_0_1);

    private static FakeMetastore.Builder withTables(HiveVersion version) {
        return FakeMetastore.builder()
                .version(version)
                .database(
                        "sales",
                        sales -> sales.table("plain")
                                .table(
                                        "acid",
                                        table -> table.parameter("transactional", "true")
                                                .partitionKey("p", "string")
                                                .partition("x")));
    }

    private FakeMetastore federate(HiveVersion version) {
        FakeMetastore fake = proxy.federated("b", withTables(version));
        if (version == HiveVersion.V4_0_1) {
            fake.on("add_write_ids_to_min_history").answer(arguments -> null);
            fake.on("show_compact").answer(arguments -> new ShowCompactResponse(List.copyOf(compactions)));
        }
        return fake;
    }

    private static long open(Iface client) throws TException {
        return client.open_txns(new OpenTxnRequest(1, "alice", "localhost"))
                .getTxn_ids()
                .get(0);
    }

    private static long write(FakeMetastore metastore) throws TException {
        long id = open(metastore.direct());
        AllocateTableWriteIdsRequest request = new AllocateTableWriteIdsRequest("sales", "acid");
        request.setTxnIds(List.of(id));
        metastore.direct().allocate_table_write_ids(request);
        return id;
    }

    private static LockRequest reading(long transaction, String database) {
        LockComponent component = new LockComponent(LockType.SHARED_READ, LockLevel.TABLE, database);
        component.setTablename("acid");
        component.setOperationType(DataOperationType.SELECT);
        component.setIsTransactional(true);
        LockRequest request = new LockRequest(new ArrayList<>(List.of(component)), "alice", "localhost");
        request.setTxnid(transaction);
        return request;
    }

    private long beginReading(Iface client) throws TException {
        long id = open(client);
        assertThat(client.lock(reading(id, "b_sales")).getState()).isEqualTo(LockState.ACQUIRED);
        return id;
    }

    private Iface hive4() throws TException {
        Iface client = proxy.client();
        client.get_open_txns_req(new GetOpenTxnsRequest());
        return client;
    }

    private static List<String> writeIds(Iface client, String snapshot, String... tables) throws TException {
        GetValidWriteIdsRequest request = new GetValidWriteIdsRequest(List.of(tables));
        request.setValidTxnList(snapshot);
        return client.get_valid_write_ids(request).getTblValidWriteIds().stream()
                .map(ids -> ids.getFullTableName() + " to " + ids.getWriteIdHighWaterMark() + " but "
                        + ids.getInvalidWriteIds() + ", aborted " + BitSet.valueOf(ids.getAbortedBits()))
                .toList();
    }

    private static List<Long> openOn(FakeMetastore metastore) throws TException {
        return metastore.direct().get_open_txns_info().getOpen_txns().stream()
                .filter(info -> info.getState() == TxnState.OPEN)
                .map(TxnInfo::getId)
                .toList();
    }

    private static List<ShowLocksResponseElement> locksOn(FakeMetastore metastore) throws TException {
        return metastore.direct().show_locks(new ShowLocksRequest()).getLocks();
    }

    private void compacted(long transaction, String state) {
        ShowCompactResponseElement compaction =
                new ShowCompactResponseElement("sales", "acid", CompactionType.MAJOR, state);
        compaction.setTxnId(transaction);
        compactions.add(compaction);
    }

    @Test
    void eachTableOfAJoinGetsTheWriteIdsOfItsOwnMetastore() throws Exception {
        a.direct().commit_txn(new CommitTxnRequest(write(a)));
        b.direct().commit_txn(new CommitTxnRequest(write(b)));
        write(b);
        b.direct().abort_txn(new AbortTxnRequest(write(b)));

        assertThat(writeIds(proxy.client(), "1:9::", "b_sales.acid", "sales.acid", "B_sales.plain", "b_sales.none"))
                .containsExactly(
                        "b_sales.acid to 3 but [2, 3], aborted {1}",
                        "sales.acid to 1 but [], aborted {}",
                        "b_sales.plain to 0 but [], aborted {}",
                        "b_sales.none to 0 but [], aborted {}");
        assertThat(b.receivedCalls())
                .filteredOn(call -> call.method().equals("get_valid_write_ids"))
                .singleElement()
                .returns(
                        new GetValidWriteIdsRequest(List.of("sales.acid")),
                        call -> call.arguments(get_valid_write_ids_args.class).getRqst());
    }

    @Test
    void aCheckNeitherOpensNorEndsAnythingOnTheOwner() throws Exception {
        AtomicReference<PluginContext> door = new AtomicReference<>();
        Stream<Plugin> installed = ServiceLoader.load(Plugin.class).stream().map(ServiceLoader.Provider::get);
        proxy.plugins(Stream.concat(installed, Stream.of(Plugins.named("door", door::set)))
                .toArray(Plugin[]::new));
        Iface client = proxy.client();
        long id = open(client);
        HeartbeatRequest heartbeat = new HeartbeatRequest();
        heartbeat.setLockid(client.lock(reading(id, "b_sales")).getLockid());
        List<Long> companions = openOn(b);

        door.get().check(Caller.INTERNAL, new lock_args(reading(id, "b_sales")));
        door.get().check(Caller.INTERNAL, new heartbeat_args(heartbeat));
        door.get().check(Caller.INTERNAL, new commit_txn_args(new CommitTxnRequest(id)));

        assertThat(openOn(a)).containsExactly(id);
        assertThat(openOn(b)).hasSize(1).isEqualTo(companions);
        assertThat(locksOn(b)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"commit", "abort", "abort all"})
    void theOwnerHoldsATransactionAndALockUntilAnotherReplicaHearsOfTheEnd(String end) throws Exception {
        b.direct().commit_txn(new CommitTxnRequest(write(b)));
        long id = beginReading(proxy.client());
        long other = beginReading(proxy.client());
        assertThat(locksOn(b))
                .map(lock -> lock.getDbname() + "." + lock.getTablename() + " in " + lock.getTxnid())
                .containsExactly("sales.acid in 2", "sales.acid in 3");
        assertThat(b.receivedCalls())
                .filteredOn(call -> call.method().equals("add_write_ids_to_min_history"))
                .first()
                .returns(
                        new add_write_ids_to_min_history_args(2, Map.of("sales.acid", 2L)),
                        call -> call.arguments(add_write_ids_to_min_history_args.class));

        proxy.stop();
        Iface replica = proxy.client();
        b.clearReceivedCalls();
        HeartbeatRequest heartbeat = new HeartbeatRequest();
        heartbeat.setTxnid(id);
        replica.heartbeat(heartbeat);
        replica.heartbeat_txn_range(new HeartbeatTxnRangeRequest(other, other));
        assertThat(b.receivedCalls())
                .map(call ->
                        call.arguments(heartbeat_txn_range_args.class).getTxns().getMin())
                .containsExactly(2L, 3L);
        switch (end) {
            case "commit" -> replica.commit_txn(new CommitTxnRequest(id));
            case "abort" -> replica.abort_txn(new AbortTxnRequest(id));
            default -> replica.abort_txns(new AbortTxnsRequest(List.of(id)));
        }

        assertThat(openOn(a)).containsExactly(other);
        assertThat(openOn(b)).containsExactly(3L);
        assertThat(locksOn(b)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sales", "b_sales"})
    void aTransactionThatStaysOnOneConnectionCostsThePrimaryNoListing(String database) throws Exception {
        Iface client = proxy.client();
        long id = open(client);
        client.check_lock(
                new CheckLockRequest(client.lock(reading(id, database)).getLockid()));
        HeartbeatRequest heartbeat = new HeartbeatRequest();
        heartbeat.setTxnid(id);
        proxy.client().heartbeat(heartbeat);
        client.commit_txn(new CommitTxnRequest(id));

        assertThat(a.receivedCalls())
                .map(ReceivedCall::method)
                .containsExactly("open_txns", "lock", "check_lock", "heartbeat", "commit_txn");
        assertThat(openOn(b)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneThatMovesBetweenConnectionsMayHaveBeenToAnotherReplica(boolean locksWhereItOpened) throws Exception {
        Iface first = proxy.client();
        Iface second = proxy.client();
        long id = open(first);
        (locksWhereItOpened ? first : second).lock(reading(id, "sales"));

        (locksWhereItOpened ? second : first).commit_txn(new CommitTxnRequest(id));

        assertThat(a.receivedCalls()).map(ReceivedCall::method).endsWith("show_locks", "commit_txn");
    }

    @Test
    void onHive3EveryPartitionIsLockedSinceItsCleanerLooksOnlyAtThose() throws Exception {
        b = federate(HiveVersion.V3_1);

        beginReading(proxy.client());

        assertThat(locksOn(b)).map(ShowLocksResponseElement::getPartname).containsExactly(null, "p=x");
    }

    @Test
    void aReaderWaitsForAnExclusiveLockOnTheOwner() throws Exception {
        LockRequest dropping = reading(0, "sales");
        dropping.getComponent().get(0).setType(LockType.EXCLUSIVE);
        long exclusive = b.direct().lock(dropping).getLockid();
        Iface client = proxy.client();

        LockResponse lock = client.lock(reading(open(client), "b_sales"));
        CheckLockRequest check = new CheckLockRequest(lock.getLockid());
        assertThat(lock.getState()).isEqualTo(LockState.WAITING);
        assertThat(proxy.client().check_lock(check)).isEqualTo(lock);
        b.direct().unlock(new UnlockRequest(exclusive));

        assertThat(proxy.client().check_lock(check).getState()).isEqualTo(LockState.ACQUIRED);
        assertThat(client.show_locks(new ShowLocksRequest()).getLocks())
                .map(ShowLocksResponseElement::getDbname)
                .containsExactly("b_sales");
    }

    @Test
    void aReadWithoutLocksGetsItsCompanionWhenHiveNamesItsTables() throws Exception {
        a.on("add_write_ids_to_min_history").answer(arguments -> null);
        Iface client = hive4();
        long id = open(client);

        for (int i = 0; i < 2; i++) {
            client.add_write_ids_to_min_history(id, Map.of("b_sales.acid", 1L, "sales.acid", 7L));
        }

        assertThat(openOn(b)).hasSize(1);
        assertThat(a.receivedCalls())
                .filteredOn(call -> call.method().equals("add_write_ids_to_min_history"))
                .map(call ->
                        call.arguments(add_write_ids_to_min_history_args.class).getWriteIds())
                .containsOnly(Map.of("sales.acid", 7L));
        client.commit_txn(new CommitTxnRequest(id));
        assertThat(openOn(b)).isEmpty();
    }

    @Test
    void aTransactionWhoseCompanionHasExpiredIsAborted() throws Exception {
        Iface client = proxy.client();
        long id = beginReading(client);
        b.direct().abort_txn(new AbortTxnRequest(openOn(b).get(0)));

        assertThatThrownBy(() -> client.commit_txn(new CommitTxnRequest(id)))
                .isInstanceOf(TxnAbortedException.class)
                .hasMessageContaining("the cleaner there may have removed files");
        assertThat(a.direct().get_open_txns_info().getOpen_txns())
                .map(TxnInfo::getState)
                .containsExactly(TxnState.ABORTED);
    }

    @Test
    void aLockThatThePrimaryRejectsLeavesNothingOnTheOwner() throws Exception {
        assertThatThrownBy(() -> proxy.client().lock(reading(99, "b_sales"))).isInstanceOf(NoSuchTxnException.class);

        assertThat(openOn(b)).isEmpty();
        assertThat(locksOn(b)).isEmpty();
    }

    @Test
    void aLaterReaderEndsWhatWasLeftBehindAndNothingElse() throws Exception {
        Iface client = proxy.client();
        a.direct().abort_txn(new AbortTxnRequest(beginReading(client)));
        long writer = write(b);
        beginReading(client);
        long last = beginReading(client);
        GetOpenTxnsInfoResponse listing = b.direct().get_open_txns_info().deepCopy();
        listing.getOpen_txns()
                .forEach(info -> info.setLastHeartbeatTime(
                        Duration.ofMinutes(info.getId() <= writer ? 0 : 31).toMillis()));
        b.on("get_open_txns_info").times(1).answer(arguments -> listing);

        client.commit_txn(new CommitTxnRequest(last));

        assertThat(openOn(b)).containsExactly(writer, writer + 1);
    }

    @Test
    void aMarkThatWdDidNotMakeEndsNothing() throws Exception {
        Iface client = proxy.client();
        long writer = write(b);
        beginReading(client);
        ShowLocksResponseElement mark = locksOn(a).get(1);
        LockRequest forged = reading(open(client), mark.getDbname());
        forged.getComponent().get(0).setTablename(mark.getTablename());
        forged.getComponent().get(0).setPartitionname(mark.getPartname().replace("txn=2", "txn=" + writer));

        assertThatThrownBy(() -> client.lock(forged)).hasMessageContaining("are wd's own");
        a.direct().lock(forged);
        client.abort_txn(new AbortTxnRequest(forged.getTxnid()));

        assertThat(openOn(b)).containsExactly(writer, 2L);
    }

    @Test
    void otherTransactionsDoNotTouchTheOwner() throws Exception {
        Iface client = proxy.client();
        long id = open(client);
        client.lock(reading(id, "sales"));
        client.heartbeat_txn_range(new HeartbeatTxnRangeRequest(id, id));
        client.commit_txn(new CommitTxnRequest(id));

        assertThat(b.receivedCalls()).isEmpty();
    }

    @Test
    void writesAreRefusedAtTheLockEvenWhereTheOwnerIsWritable() throws Exception {
        proxy.federated("b", b.uri(), "access-control-type: READ_AND_WRITE_AND_CREATE");
        Iface client = proxy.client();
        LockRequest insert = reading(open(client), "b_sales");
        insert.getComponent().get(0).setOperationType(DataOperationType.INSERT);

        assertThatThrownBy(() -> client.lock(insert)).hasMessageContaining("cannot write a transactional table");
        assertThat(b.receivedCalls()).isEmpty();
    }

    @Test
    void hive2IsRefusedAsClientAndAsOwner() throws Exception {
        assertThatThrownBy(() -> proxy.client().lock(reading(0, "b_sales")))
                .hasMessageContaining("a client of Hive 2 would read");

        proxy.primary("a", withTables(HiveVersion.V2_3), "access-control-type: READ_AND_WRITE_AND_CREATE");
        proxy.reload();
        Iface client = proxy.client();
        LockRequest copy = reading(open(client), "sales");
        copy.getComponent().get(0).setOperationType(DataOperationType.INSERT);
        copy.addToComponent(reading(0, "b_sales").getComponent().get(0));
        assertThatThrownBy(() -> client.lock(copy)).hasMessageContaining("a client of Hive 2 would read");

        federate(HiveVersion.V2_3);
        proxy.reload();
        assertThatThrownBy(() -> beginReading(client)).hasMessageContaining("'b' runs Hive 2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "50 succeeded                            |50:99::   |",
                "50 succeeded                            |60:7:7:9  |",
                "50 succeeded                            |49:99::   |was compacted in its transaction 50",
                "50 ready for cleaning                   |60:99::50 |was compacted in its transaction 50",
                "30 succeeded,40 succeeded,50 succeeded  |60:99:0:35|",
                "30 succeeded,40 succeeded,50 succeeded  |60:99::9  |was compacted in its transaction 30",
                "50 working                              |49:99::   |",
                "50 working                              |60:99::   |has an unfinished compaction",
                "50 failed                               |60:99::   |has an unfinished compaction",
                "50 failed,55 succeeded                  |60:99::   |",
                "50 refused                              |60:99::   |",
                "50 succeeded                            |soon      |is not a snapshot"
            })
    void hive4ReadsCompactedFilesOnlyWhereItsSnapshotJudgesThemRightly(String history, String snapshot, String refusal)
            throws Exception {
        for (String compaction : history.split(",", -1)) {
            compacted(Long.parseLong(compaction.substring(0, 2)), compaction.substring(3));
        }
        Iface trino = proxy.client();
        trino.get_open_txns();

        assertThat(writeIds(trino, snapshot, "b_sales.acid")).hasSize(1);
        if (refusal == null) {
            assertThat(writeIds(hive4(), snapshot, "b_sales.acid")).hasSize(1);
        } else {
            assertThatThrownBy(() -> writeIds(hive4(), snapshot, "b_sales.acid"))
                    .hasMessageContaining(refusal);
        }
    }

    @Test
    void aCompactionWithoutAnIdStopsHive4OnlyIfItIsTheTables() throws Exception {
        compactions.add(new ShowCompactResponseElement("sales", "other", CompactionType.MAJOR, "succeeded"));
        assertThat(writeIds(hive4(), "9:9::", "b_sales.acid")).hasSize(1);

        compactions.get(0).setTablename("acid");
        assertThatThrownBy(() -> writeIds(hive4(), "9:9::", "b_sales.acid")).hasMessageContaining("does not name");
    }

    @Test
    void aCompactionThatHive4MayHaveTakenForFinishedFailsTheCommit() throws Exception {
        a.direct().open_txns(new OpenTxnRequest(9, "bob", "localhost"));
        Iface client = hive4();
        long hives = beginReading(client);
        long trinos = beginReading(proxy.client());
        compacted(open(b.direct()), "working");

        client.commit_txn(new CommitTxnRequest(trinos));
        assertThatThrownBy(() -> client.commit_txn(new CommitTxnRequest(hives)))
                .isInstanceOf(TxnAbortedException.class)
                .hasMessageContaining("began to be compacted while it was read");
        assertThat(openOn(b)).containsExactly(3L);
    }
}
