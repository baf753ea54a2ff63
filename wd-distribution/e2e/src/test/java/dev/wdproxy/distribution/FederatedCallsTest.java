package dev.wdproxy.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wdproxy.spi.operation.HiveVersion;
import dev.wdproxy.spi.operation.Kind;
import dev.wdproxy.spi.operation.Operation;
import dev.wdproxy.spi.operation.Operations;
import dev.wdproxy.testkit.ProxyExtension;
import dev.wdproxy.testkit.fake.FakeMetastore;
import dev.wdproxy.testkit.fake.ReceivedCall;
import dev.wdproxy.testkit.sample.RawClient;
import dev.wdproxy.testkit.sample.SampleMetastore;
import dev.wdproxy.testkit.sample.Samples;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.AddNotNullConstraintRequest;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.ForeignKeysRequest;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.HiveObjectType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionListComposingSpec;
import org.apache.hadoop.hive.metastore.api.PartitionSpec;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_foreign_keys_args;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TTransportException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Calls that proxies are known to get wrong, through all the shipped plugins at once. */
class FederatedCallsTest {
    private static final String WRITABLE =
            "access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST\nwritable-database-white-list: [sales]";

    @RegisterExtension
    final ProxyExtension proxy = new ProxyExtension().server("database-resolution: PREFIXED");

    final FakeMetastore a = proxy.primary("a", FakeMetastore.builder());
    final FakeMetastore b = proxy.federated(
            "b",
            FakeMetastore.builder()
                    .database(
                            "sales",
                            db -> db.table(
                                    "t",
                                    t -> t.column("id", "int")
                                            .partitionKey("day", "string")
                                            .partition("1"))),
            WRITABLE);

    private Partition partition(Iface client, String day) throws TException {
        Partition partition = client.get_partition("b_sales", "t", List.of("1"));
        partition.setValues(List.of(day));
        partition.getSd().unsetLocation();
        return partition;
    }

    @Test
    void noWriteAdminOrSecretCallReachesAReadOnlyFederatedMetastore() throws Exception {
        RawClient client = proxy.federated("b", b.uri()).rawClient();

        for (Operation operation : Operations.all()) {
            if (operation.kind() != Kind.READ) {
                Throwable thrown = catchThrowable(
                        () -> client.call(operation.name(), new Samples("b_sales", "t").arguments(operation)));
                assertThat(thrown instanceof TTransportException)
                        .as(operation.name())
                        .isFalse();
            }
        }

        // Reads tell whether what was to be created exists.
        assertThat(b.allReceivedCalls())
                .allMatch(call -> Operations.named(call.method()).kind() == Kind.READ);
        assertThatThrownBy(() -> proxy.client().truncate_table("b_sales", "t", null))
                .hasMessageContaining("'b' is read-only");
    }

    @Test
    void underAUserPolicyOnlyItsReaderEndsAFederatedReadEvenThroughAnotherReplica() throws Exception {
        proxy.server(
                "database-resolution: PREFIXED",
                "user-policy:",
                "  trust-set-ugi: true",
                "  rules: [{allow: [read], users: [alice, bob], metastores: [b], databases: [sales]}]");
        FakeMetastore owner = proxy.federated(
                "b",
                FakeMetastore.builder()
                        .version(HiveVersion.V3_1)
                        .database("sales", db -> db.table("t", t -> t.parameter("transactional", "true"))));
        Iface alice = proxy.client("alice");
        long id = alice.open_txns(new OpenTxnRequest(1, "alice", "localhost"))
                .getTxn_ids()
                .get(0);
        LockComponent table = new LockComponent(LockType.SHARED_READ, LockLevel.TABLE, "b_sales");
        table.setTablename("t");
        table.setOperationType(DataOperationType.SELECT);
        table.setIsTransactional(true);
        LockRequest request = new LockRequest(List.of(table), "alice", "localhost");
        request.setTxnid(id);
        alice.lock(request);
        proxy.stop();

        assertThatThrownBy(() -> proxy.client("bob").commit_txn(new CommitTxnRequest(id)))
                .hasMessageContaining("somebody else's transaction");
        assertThat(owner.direct().get_open_txns_info().getOpen_txns()).hasSize(1);
        proxy.client("alice").commit_txn(new CommitTxnRequest(id));
        assertThat(owner.direct().get_open_txns_info().getOpen_txns()).isEmpty();
    }

    @Test
    void partitionsAreRenamedAndAddedBySpec() throws Exception {
        Iface client = proxy.client();
        PartitionSpec spec = new PartitionSpec("b_sales", "t", "");
        spec.setPartitionList(new PartitionListComposingSpec(List.of(partition(client, "2"))));

        assertThat(client.add_partitions_pspec(List.of(spec))).isOne();
        client.rename_partition("b_sales", "t", List.of("1"), partition(client, "3"));

        assertThat(b.direct().get_partition_names("sales", "t", (short) -1)).containsExactly("day=2", "day=3");
        assertThat(client.get_partitions_pspec("b_sales", "t", -1).toString())
                .contains("dbName:b_sales")
                .doesNotContain("dbName:sales");
    }

    @Test
    void absentFieldsStayAbsent() throws Exception {
        Iface client = proxy.client();
        AddPartitionsRequest add = new AddPartitionsRequest("b_sales", "t", List.of(partition(client, "2")), false);
        add.setNeedResult(false);
        HiveObjectRef global = new HiveObjectRef(HiveObjectType.GLOBAL, null, null, null, null);
        HiveObjectPrivilege privilege = new HiveObjectPrivilege(global, "alice", PrincipalType.USER, null, null);
        a.on("list_privileges").answer(arguments -> List.of(privilege));

        assertThat(client.add_partitions_req(add).isSetPartitions()).isFalse();
        assertThat(client.get_foreign_keys(new ForeignKeysRequest("b_sales", "t", null, null))
                        .getForeignKeys())
                .isEmpty();
        assertThat(b.receivedCalls())
                .last()
                .extracting(ReceivedCall::arguments)
                .isEqualTo(new get_foreign_keys_args(new ForeignKeysRequest("sales", "t", null, null)));
        assertThat(client.list_privileges("alice", PrincipalType.USER, global)).containsExactly(privilege);
    }

    @Test
    void aConstraintIsAddedOnItsOwner() throws Exception {
        proxy.client()
                .add_not_null_constraint(new AddNotNullConstraintRequest(
                        List.of(new SQLNotNullConstraint("hive", "b_sales", "t", "id", "nn", true, false, false))));

        assertThat(b.direct()
                        .get_not_null_constraints(new NotNullConstraintsRequest("hive", "sales", "t"))
                        .getNotNullConstraints())
                .hasSize(1);
        assertThat(a.receivedCalls()).isEmpty();
    }

    @Test
    void unknownFieldsAndEnumValuesSurviveBothWays() throws Exception {
        SampleMetastore newer = proxy.closeLater(new SampleMetastore(new Samples("sales", "t")));
        newer.answer(operation -> function(0, "sales"));
        RawClient client = proxy.federated("b", newer.uri(), WRITABLE).rawClient();

        client.call("create_function", function(1, "b_sales"));
        assertThat(newer.takeCalls().get(0).arguments()).isEqualTo(function(1, "sales"));
        assertThat(client.call("get_function", new Samples("b_sales", "t").arguments(Operations.named("get_function"))))
                .isEqualTo(function(0, "b_sales"));
    }

    /** A struct whose one field is a Function with a function type of 99 and a field 77. */
    private static byte[] function(int field, String database) {
        return ByteBuffer.allocate(26 + database.length())
                .put(TType.STRUCT)
                .putShort((short) field)
                .put(TType.STRING)
                .putShort((short) 2)
                .putInt(database.length())
                .put(database.getBytes(UTF_8))
                .put(TType.I32)
                .putShort((short) 7)
                .putInt(99)
                .put(TType.I32)
                .putShort((short) 77)
                .putInt(1)
                .array();
    }
}
