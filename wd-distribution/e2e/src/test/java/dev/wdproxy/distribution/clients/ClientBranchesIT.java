package dev.wdproxy.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.wdproxy.distribution.harness.HiveRelease;
import dev.wdproxy.distribution.harness.Tables;
import dev.wdproxy.distribution.harness.ThriftClient;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetPartitionsByFilterRequest;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Answers on which engines decide what to do next, from real metastores behind a prefix. */
class ClientBranchesIT {
    @AutoClose
    private ThriftClient direct;

    @AutoClose
    private ThriftClient throughWd;

    private String ownName;
    private String db;

    private void take(Route route) throws Exception {
        Estate estate = Estate.shared();
        ownName = estate.createDatabase(route.owner());
        db = route.name(ownName);
        direct = estate.direct(route.owner());
        throughWd = ThriftClient.connect(estate.wd(route.primary()).port());
    }

    /** On a MetaException, Spark can fetch all partitions and prune them by itself. */
    @ParameterizedTest
    @MethodSource(ClientSuite.PREFIXED)
    void aFilterThatTheMetastoreCannotApplyFailsAsItDoesDirectly(Route route) throws Exception {
        take(route);
        Table table = Tables.partitioned(ownName, "t");
        table.setPartitionKeys(List.of(new FieldSchema("p", "double", null)));
        direct.create_table(table);
        direct.append_partition(ownName, "t", List.of("1.5"));
        String filter = "p > 1";

        MetaException refusal = catchThrowableOfType(
                MetaException.class, () -> direct.get_partitions_by_filter(ownName, "t", filter, (short) -1));

        assertThat(refusal.getMessage()).contains("Filtering is supported only on partition keys of type string");
        assertThatThrownBy(() -> throughWd.get_partitions_by_filter(db, "t", filter, (short) -1))
                .isEqualTo(refusal);
        GetPartitionsByFilterRequest request = new GetPartitionsByFilterRequest(db, "t", filter);
        request.setCatName("hive");
        assertThatThrownBy(() -> throughWd.get_partitions_by_filter_req(request))
                .isEqualTo(refusal);
        assertThat(throughWd.get_partitions(db, "t", (short) -1)).hasSize(1);
    }

    /** Trino tries these two once, and would stop using them for every metastore if one were an unknown method. */
    @ParameterizedTest
    @MethodSource(ClientSuite.PREFIXED)
    void theMethodsThatTrinoProbesForWorkOnEveryRelease(Route route) throws Exception {
        take(route);
        direct.create_table(Tables.partitioned(ownName, "t"));

        Table table = throughWd.get_table_req(new GetTableRequest(db, "t")).getTable();
        table.putToParameters("k", "v");
        throughWd.alter_table_req(new AlterTableRequest(db, "t", table));

        assertThat(direct.get_table_req(new GetTableRequest(ownName, "t"))
                        .getTable()
                        .getParameters())
                .containsEntry("k", "v");
    }

    /** Hive 4 changes a table's type, and what a client may do with it, by the capabilities that the client states. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aManagedTableOnHive4ComesOutAsItDoesDirectly(boolean statesCapabilities) throws Exception {
        take(new Route(HiveRelease.V3_1, HiveRelease.V4_0));
        List<String> capabilities = statesCapabilities ? List.of("EXTREAD", "EXTWRITE") : null;

        Table expected = createReadAndDrop(direct, ownName, capabilities);
        Table actual = createReadAndDrop(throughWd, db, capabilities);

        assertThat(expected.getParameters()).containsEntry("TRANSLATED_TO_EXTERNAL", "TRUE");
        assertThat(expected.isSetAccessType()).isEqualTo(statesCapabilities);
        expected.setDbName(db);
        assertThat(actual).isEqualTo(expected);
    }

    /** The table as it was read, without its id and times. */
    private static Table createReadAndDrop(ThriftClient client, String database, List<String> capabilities)
            throws TException {
        Table managed = Tables.partitioned(database, "t");
        managed.setTableType("MANAGED_TABLE");
        managed.getParameters().clear();
        CreateTableRequest create = new CreateTableRequest(managed);
        create.setProcessorCapabilities(capabilities);
        client.create_table_req(create);

        GetTableRequest get = new GetTableRequest(database, "t");
        get.setProcessorCapabilities(capabilities);
        Table table = client.get_table_req(get).getTable();
        client.drop_table(database, "t", true);

        table.setId(0);
        table.setCreateTime(0);
        table.getParameters().remove("transient_lastDdlTime");
        return table;
    }
}
