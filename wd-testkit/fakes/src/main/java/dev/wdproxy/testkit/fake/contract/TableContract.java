package dev.wdproxy.testkit.fake.contract;

import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_0;
import static dev.wdproxy.spi.operation.HiveVersion.V4_0_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.CreateTableRequest;
import org.apache.hadoop.hive.metastore.api.DropTableRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetFieldsRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableMeta;
import org.apache.hadoop.hive.metastore.api.UnknownDBException;
import org.apache.hadoop.hive.metastore.api.UnknownTableException;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

/** Tables and views. */
interface TableContract extends Fixture {
    @Test
    default void completesANewTable() throws TException {
        Table table = create("Orders");
        assertThat(table.getTableName()).isEqualTo("orders");
        assertThat(table.getCatName()).isEqualTo(since(V3_1) ? "hive" : null);
        assertThat(table.getCreateTime()).isPositive();
        assertThat(table.getParameters()).containsKey("transient_lastDdlTime");
        assertThat(table.getSd().getLocation()).endsWith(db() + ".db/orders");
    }

    @Test
    default void refusesBadTables() throws TException {
        create("orders");
        fails(AlreadyExistsException.class, () -> create("ORDERS"));
        fails(InvalidObjectException.class, () -> create("back\\slash"));
        fails(InvalidObjectException.class, () -> client().create_table(Samples.table("absent", "t")));
        Table odd = Samples.table(db(), "odd");
        odd.getSd().addToCols(new FieldSchema("c", "nonsense", null));
        fails(InvalidObjectException.class, () -> client().create_table(odd));
    }

    @Test
    default void namesAMissingTable() {
        assertThatThrownBy(() -> load("absent"))
                .isEqualTo(new NoSuchObjectException((since(V3_1) ? "hive." : "") + db() + ".absent table not found"));
        fails(NoSuchObjectException.class, () -> client().drop_table(db(), "absent", true));
        fails(UnknownTableException.class, () -> client().get_fields(db(), "absent"));
        fails(
                InvalidOperationException.class,
                () -> client().alter_table(db(), "absent", Samples.table(db(), "absent")));
    }

    @Test
    default void flatTableReadsEndWithHive400() throws TException {
        Table table = create("orders");
        if (since(V4_0_1)) {
            failsWith(TApplicationException.UNKNOWN_METHOD, () -> client().flatGetTable(db(), "orders"));
            return;
        }
        assertThat(client().flatGetTable(db(), "orders")).isEqualTo(table);
        assertThat(client().flatGetTables(db(), List.of("orders", "absent"))).containsExactly(table);
        fails(NoSuchObjectException.class, () -> client().flatGetTable(db(), "absent"));
        if (since(V3_1)) {
            assertThat(client().flatGetTable("@hive#" + db(), "orders")).isEqualTo(table);
        }
    }

    @Test
    default void loadsSeveralTablesByNameOrInHive4ByPattern() throws TException {
        create("orders");
        GetTablesRequest request = new GetTablesRequest(db());
        request.setTablesPattern("o*");
        if (since(V4_0_0)) {
            assertThat(client().get_table_objects_by_name_req(request).getTables())
                    .hasSize(1);
        } else {
            fails(InvalidOperationException.class, () -> client().get_table_objects_by_name_req(request));
        }
        request.unsetTablesPattern();
        request.setTblNames(List.of("ORDERS", "absent"));
        assertThat(client().get_table_objects_by_name_req(request).getTables())
                .extracting(Table::getTableName)
                .containsExactly("orders");
        request.setDbName("absent");
        fails(UnknownDBException.class, () -> client().get_table_objects_by_name_req(request));
    }

    @Test
    default void listsTablesAndViews() throws TException {
        create("orders", "day");
        Table view = Samples.table(db(), "v");
        view.setTableType("VIRTUAL_VIEW");
        view.setParameters(Map.of());
        view.setViewExpandedText("select 1");
        client().create_table(view);
        assertThat(load("v").getViewExpandedText()).isEqualTo("select 1");
        assertThat(load("v").getSd().getLocation()).isNull();
        assertThat(client().get_all_tables(db())).containsExactlyInAnyOrder("orders", "v");
        assertThat(client().get_all_tables("absent")).isEmpty();
        assertThat(client().get_tables(db(), "O*|x")).containsExactly("orders");
        assertThat(client().get_tables_by_type(db(), "*", "VIRTUAL_VIEW")).containsExactly("v");
        assertThat(client().get_table_meta(db(), "*", List.of("EXTERNAL_TABLE")))
                .extracting(TableMeta::getDbName, TableMeta::getTableName)
                .containsExactly(tuple(db(), "orders"));
        assertThat(client().get_table_names_by_filter(db(), "hive_filter_field_owner__ = \"alice\"", ALL))
                .hasSize(2);
        assertThat(client().get_schema(db(), "orders"))
                .extracting(FieldSchema::getName)
                .containsExactly("id", "day");
    }

    @Test
    default void aManagedTableMovesWithItsNameAndInHive4BecomesExternal() throws TException {
        Table managed = Samples.table(db(), "old");
        managed.setTableType("MANAGED_TABLE");
        managed.setParameters(Map.of());
        client().create_table(managed);
        Table table = load("old");
        assertThat(table.getTableType()).isEqualTo(since(V4_0_0) ? "EXTERNAL_TABLE" : "MANAGED_TABLE");
        table.setTableName("moved");
        client().alter_table(db(), "old", table);
        assertThat(load("moved").getSd().getLocation()).endsWith("/moved");
    }

    @Test
    default void renamesAcrossDatabasesWithItsPartitions() throws TException {
        Table table = create("events", "day");
        client().add_partition(Samples.partition(db(), "events", "a"));
        client().create_database(Samples.database(db() + "_2"));
        table.setDbName(db() + "_2");
        client().alter_table(db(), "events", table);
        assertThat(client().get_all_tables(db())).isEmpty();
        assertThat(client().get_partitions(db() + "_2", "events", ALL))
                .extracting(Partition::getDbName)
                .containsExactly(db() + "_2");
    }

    @Test
    default void refusesBadAlterations() throws TException {
        create("taken");
        create("orders");
        List<Consumer<Table>> changes = List.of(
                table -> table.setTableName("taken"),
                table -> table.setDbName("absent"),
                table -> table.addToPartitionKeys(new FieldSchema("day", "string", null)),
                table -> table.getSd().getCols().get(0).setType("array<int>"));
        for (Consumer<Table> change : changes) {
            Table table = load("orders");
            change.accept(table);
            fails(InvalidOperationException.class, () -> client().alter_table(db(), "orders", table));
        }
    }

    @Test
    default void hive31IgnoresTheConditionOfAnAlter() throws TException {
        Table table = create("orders");
        table.putToParameters("snapshot", "1");
        client().alter_table(db(), "orders", table);
        table.putToParameters("snapshot", "2");
        // Only a condition that fails is tried: Hive applies one that holds with SQL that Derby refuses.
        EnvironmentContext stale =
                new EnvironmentContext(Map.of("expected_parameter_key", "snapshot", "expected_parameter_value", "0"));
        if (version() == V3_1) {
            client().alter_table_with_environment_context(db(), "orders", table, stale);
        } else {
            assertThatThrownBy(() -> client().alter_table_with_environment_context(db(), "orders", table, stale))
                    .isInstanceOf(MetaException.class)
                    .hasMessageContaining("The table has been modified");
        }
        assertThat(load("orders").getParameters()).containsEntry("snapshot", version() == V3_1 ? "2" : "1");
    }

    @Test
    default void tableRequestsArriveWithHive4() throws TException {
        CreateTableRequest create = new CreateTableRequest(Samples.table(db(), "orders"));
        if (!since(V4_0_1)) {
            failsWith(
                    TApplicationException.UNKNOWN_METHOD,
                    () -> client().drop_table_req(new DropTableRequest(db(), "t")));
            return;
        }
        client().create_table_req(create);
        Table table = load("orders");
        table.putToParameters("k", "v");
        client().alter_table_req(new AlterTableRequest(db(), "orders", table));
        assertThat(load("orders").getParameters()).containsEntry("k", "v");
        assertThat(client().get_fields_req(new GetFieldsRequest(db(), "orders")).getFields())
                .hasSize(1);
        DropTableRequest drop = new DropTableRequest(db(), "orders");
        if (version() == V4_0_1) {
            fails(NoSuchObjectException.class, () -> client().drop_table_req(drop));
        }
        drop.setCatalogName("hive");
        client().drop_table_req(drop);
        assertThat(client().get_all_tables(db())).isEmpty();
    }
}
