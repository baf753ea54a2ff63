package dev.wdproxy.testkit.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wdproxy.spi.operation.HiveVersion;
import java.util.function.Consumer;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;
import org.apache.hadoop.hive.metastore.api.PrimaryKeysRequest;
import org.apache.hadoop.hive.metastore.api.SQLPrimaryKey;
import org.apache.hadoop.hive.metastore.api.ShowLocksRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Iface;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableSeedTest {
    private static final ColumnStatisticsData STATISTICS =
            ColumnStatisticsData.longStats(new LongColumnStatsData(0, 7));

    private static FakeMetastore.Builder with(HiveVersion version, Consumer<TableSeed> details) {
        return FakeMetastore.builder().version(version).database("sales", db -> db.table("orders", details));
    }

    @ParameterizedTest
    @EnumSource(HiveVersion.class)
    void seedsAKeyStatisticsALockAndTheirEvents(HiveVersion version) throws TException {
        try (FakeMetastore fake = with(
                        version,
                        table -> table.primaryKey("id")
                                .statistics("id", STATISTICS)
                                .lock(LockType.EXCLUSIVE, "bob"))
                .start()) {
            Iface client = fake.client();

            assertThat(client.get_primary_keys(new PrimaryKeysRequest("sales", "orders"))
                            .getPrimaryKeys())
                    .extracting(SQLPrimaryKey::getColumn_name)
                    .containsExactly("id");
            assertThat(client.get_table_column_statistics("sales", "orders", "id")
                            .getStatsObj())
                    .containsExactly(new ColumnStatisticsObj("id", "int", STATISTICS));
            assertThat(client.show_locks(new ShowLocksRequest()).getLocks())
                    .extracting(lock -> lock.getLockid() + " " + lock.getUser() + " " + lock.getState())
                    .containsExactly("1 bob ACQUIRED");
            assertThat(client.get_next_notification(new NotificationEventRequest(0))
                            .getEvents())
                    .extracting(NotificationEvent::getEventType)
                    .contains("CREATE_DATABASE", "CREATE_TABLE");
        }
    }

    @Test
    void namesAMissingColumn() {
        assertThatThrownBy(with(HiveVersion.V4_1, table -> table.statistics("price", STATISTICS))::start)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("orders has no column price");
    }
}
