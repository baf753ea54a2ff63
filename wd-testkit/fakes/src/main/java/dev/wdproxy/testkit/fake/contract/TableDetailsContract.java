package dev.wdproxy.testkit.fake.contract;

import static dev.wdproxy.spi.operation.HiveVersion.V3_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hadoop.hive.metastore.api.AddForeignKeyRequest;
import org.apache.hadoop.hive.metastore.api.AddNotNullConstraintRequest;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.DropConstraintRequest;
import org.apache.hadoop.hive.metastore.api.ForeignKeysRequest;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.PrimaryKeysRequest;
import org.apache.hadoop.hive.metastore.api.SQLForeignKey;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;
import org.apache.hadoop.hive.metastore.api.SQLPrimaryKey;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.metastore.api.UniqueConstraintsRequest;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

/** Statistics and constraints. */
interface TableDetailsContract extends Fixture {
    private List<ColumnStatisticsObj> tableStatistics() throws TException {
        return client().get_table_statistics_req(new TableStatsRequest(db(), "orders", List.of("id")))
                .getTableStats();
    }

    private SQLPrimaryKey primaryKey(String table) {
        return new SQLPrimaryKey(db(), table, "id", 1, db() + "_pk", false, false, true);
    }

    @Test
    default void keepsTableStatistics() throws TException {
        create("orders");
        assertThat(tableStatistics()).isEmpty();
        client().update_table_column_statistics(Samples.statistics(db(), "orders", null, 1));
        assertThat(tableStatistics())
                .extracting(column -> column.getStatsData().getLongStats().getHighValue())
                .containsExactly(11L);
        assertThat(client().get_table_column_statistics(db(), "orders", "id")
                        .getStatsDesc()
                        .getDbName())
                .isEqualTo(db());
        client().delete_table_column_statistics(db(), "orders", "id", "hive");
        assertThat(tableStatistics()).isEmpty();
        fails(NoSuchObjectException.class, () -> client().delete_table_column_statistics(db(), "orders", "id", "hive"));
    }

    @Test
    default void aggregatesPartitionStatistics() throws TException {
        create("events", "day");
        client().add_partitions(
                        List.of(Samples.partition(db(), "events", "a"), Samples.partition(db(), "events", "b")));
        client().update_partition_column_statistics(Samples.statistics(db(), "events", "day=a", 1));
        client().update_partition_column_statistics(Samples.statistics(db(), "events", "day=b", 5));
        PartitionsStatsRequest request =
                new PartitionsStatsRequest(db(), "events", List.of("id"), List.of("day=a", "day=b"));
        assertThat(client().get_partitions_statistics_req(request).getPartStats())
                .containsOnlyKeys("day=a", "day=b");
        LongColumnStatsData total = client().get_aggr_stats_for(request)
                .getColStats()
                .get(0)
                .getStatsData()
                .getLongStats();
        assertThat(List.of(total.getLowValue(), total.getHighValue(), total.getNumNulls()))
                .containsExactly(1L, 15L, 2L);
        fails(
                NoSuchObjectException.class,
                () -> client().update_partition_column_statistics(Samples.statistics(db(), "events", "day=z", 1)));
    }

    @Test
    default void keysFollowTheirTables() throws TException {
        client().create_table_with_constraints(
                        Samples.table(db(), "parent"),
                        List.of(primaryKey("parent")),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of());
        create("child");
        client().add_foreign_key(new AddForeignKeyRequest(List.of(new SQLForeignKey(
                db(), "parent", "id", db(), "child", "id", 1, 0, 0, db() + "_fk", db() + "_pk", false, false, true))));
        Table parent = load("parent");
        parent.setTableName("renamed");
        client().alter_table(db(), "parent", parent);

        ForeignKeysRequest ofChild = new ForeignKeysRequest(null, null, db(), "child");
        assertThat(client().get_foreign_keys(ofChild).getForeignKeys())
                .extracting(SQLForeignKey::getPktable_name)
                .containsExactly("renamed");
        assertThat(client().get_primary_keys(new PrimaryKeysRequest(db(), "renamed"))
                        .getPrimaryKeys())
                .extracting(SQLPrimaryKey::getColumn_name)
                .containsExactly("id");
        ForeignKeysRequest ofParent = new ForeignKeysRequest(db(), "renamed", null, null);
        if (since(V3_1)) {
            assertThat(client().get_foreign_keys(ofParent).getForeignKeys())
                    .extracting(SQLForeignKey::getFktable_name)
                    .containsExactly("child");
        } else {
            fails(MetaException.class, () -> client().get_foreign_keys(ofParent));
        }
        client().drop_constraint(new DropConstraintRequest(db(), "child", db() + "_fk"));
        assertThat(client().get_foreign_keys(ofChild).getForeignKeys()).isEmpty();

        client().add_foreign_key(new AddForeignKeyRequest(List.of(new SQLForeignKey(
                db(), "renamed", "id", db(), "child", "id", 1, 0, 0, db() + "_fk", db() + "_pk", false, false, true))));
        client().drop_constraint(new DropConstraintRequest(db(), "renamed", db() + "_fk"));
        assertThat(client().get_foreign_keys(ofChild).getForeignKeys()).isEmpty();
    }

    @Test
    default void aBadKeyKeepsItsTableFromBeingCreated() throws TException {
        SQLPrimaryKey key = primaryKey("orders");
        key.setColumn_name("absent");
        fails(
                InvalidObjectException.class,
                () -> client().create_table_with_constraints(
                                Samples.table(db(), "orders"),
                                List.of(key),
                                List.of(),
                                List.of(),
                                List.of(),
                                List.of(),
                                List.of()));
        assertThat(client().get_all_tables(db())).isEmpty();
    }

    @Test
    default void otherConstraintsArriveWithHive3() throws TException {
        create("orders");
        AddNotNullConstraintRequest add = new AddNotNullConstraintRequest(
                List.of(new SQLNotNullConstraint("hive", db(), "orders", "id", db() + "_nn", true, false, true)));
        if (!since(V3_1)) {
            failsWith(TApplicationException.UNKNOWN_METHOD, () -> client().add_not_null_constraint(add));
            return;
        }
        client().add_not_null_constraint(add);
        assertThat(client().get_not_null_constraints(new NotNullConstraintsRequest("hive", db(), "orders"))
                        .getNotNullConstraints())
                .isEqualTo(add.getNotNullConstraintCols());
        assertThat(client().get_unique_constraints(new UniqueConstraintsRequest("hive", db(), "orders"))
                        .getUniqueConstraints())
                .isEmpty();
    }
}
