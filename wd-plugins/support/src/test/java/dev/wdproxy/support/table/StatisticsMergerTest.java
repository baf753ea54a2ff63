package dev.wdproxy.support.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.BooleanColumnStatsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Date;
import org.apache.hadoop.hive.metastore.api.DateColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Decimal;
import org.apache.hadoop.hive.metastore.api.DecimalColumnStatsData;
import org.apache.hadoop.hive.metastore.api.DoubleColumnStatsData;
import org.apache.hadoop.hive.metastore.api.StringColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Timestamp;
import org.apache.hadoop.hive.metastore.api.TimestampColumnStatsData;
import org.junit.jupiter.api.Test;

class StatisticsMergerTest {
    @Test
    void timestampsMergeAndAnUnknownCountStaysUnknownAndSketchesAreDropped() {
        TimestampColumnStatsData added = new TimestampColumnStatsData(-1, 1);
        added.setHighValue(new Timestamp(5));
        added.setBitVectors(new byte[] {1});
        TimestampColumnStatsData stored = new TimestampColumnStatsData(4, 2);
        stored.setHighValue(new Timestamp(9));
        TimestampColumnStatsData both = new TimestampColumnStatsData(-1, 2);
        both.setHighValue(new Timestamp(9));

        assertThat(merged(ColumnStatisticsData.timestampStats(added), ColumnStatisticsData.timestampStats(stored)))
                .contains(both);
        assertThat(added.isSetBitVectors()).isTrue();
    }

    @Test
    void everyTypeMerges() {
        DecimalColumnStatsData tenth = new DecimalColumnStatsData(0, 1);
        tenth.setHighValue(new Decimal((short) 2, ByteBuffer.wrap(new byte[] {10})));
        DecimalColumnStatsData two = new DecimalColumnStatsData(0, 1);
        two.setHighValue(new Decimal((short) 0, ByteBuffer.wrap(new byte[] {2})));
        DoubleColumnStatsData half = new DoubleColumnStatsData(0, 1);
        half.setLowValue(0.5);
        DateColumnStatsData early = new DateColumnStatsData(0, 1);
        early.setLowValue(new Date(-1));
        DateColumnStatsData late = new DateColumnStatsData(0, 1);
        late.setLowValue(new Date(3));

        assertThat(merged(ColumnStatisticsData.decimalStats(tenth), ColumnStatisticsData.decimalStats(two)))
                .contains(two);
        assertThat(merged(
                        ColumnStatisticsData.doubleStats(new DoubleColumnStatsData(0, 0)),
                        ColumnStatisticsData.doubleStats(half)))
                .contains(half);
        assertThat(merged(ColumnStatisticsData.dateStats(late), ColumnStatisticsData.dateStats(early)))
                .contains(early);
        assertThat(merged(
                        ColumnStatisticsData.booleanStats(new BooleanColumnStatsData(1, 2, 3)),
                        ColumnStatisticsData.booleanStats(new BooleanColumnStatsData(1, 1, 1))))
                .contains(new BooleanColumnStatsData(2, 3, 4));
        assertThat(merged(
                        ColumnStatisticsData.stringStats(new StringColumnStatsData(9, 1.5, 1, 3)),
                        ColumnStatisticsData.stringStats(new StringColumnStatsData(4, 2.5, 1, 5))))
                .contains(new StringColumnStatsData(9, 2.5, 2, 5));
        assertThat(merged(ColumnStatisticsData.dateStats(late), ColumnStatisticsData.doubleStats(half)))
                .isEmpty();
    }

    private static Optional<Object> merged(ColumnStatisticsData one, ColumnStatisticsData other) {
        return StatisticsMerger.merge(
                        new ColumnStatisticsObj("c", "any", one), new ColumnStatisticsObj("c", "any", other))
                .map(column -> column.getStatsData().getFieldValue());
    }
}
