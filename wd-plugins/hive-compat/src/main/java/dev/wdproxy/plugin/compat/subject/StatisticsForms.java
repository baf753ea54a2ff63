package dev.wdproxy.plugin.compat.subject;

import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.Timestamp;
import org.apache.hadoop.hive.metastore.api.TimestampColumnStatsData;
import org.apache.thrift.TBase;
import org.apache.thrift.TFieldIdEnum;

/** The forms that one column's statistics have in different versions. Each method changes its argument. */
final class StatisticsForms {
    /** The id of this field in every kind of statistics that has a count of distinct values. */
    private static final int SKETCH = 5;

    private StatisticsForms() {}

    /** Before Hive 4, a timestamp column has the statistics of a number, in seconds. */
    static ColumnStatisticsObj withoutTimestamps(ColumnStatisticsObj column) {
        if (column.getStatsData().isSetTimestampStats()) {
            TimestampColumnStatsData times = column.getStatsData().getTimestampStats();
            LongColumnStatsData seconds = new LongColumnStatsData(times.getNumNulls(), times.getNumDVs());
            if (times.isSetLowValue()) {
                seconds.setLowValue(times.getLowValue().getSecondsSinceEpoch());
            }
            if (times.isSetHighValue()) {
                seconds.setHighValue(times.getHighValue().getSecondsSinceEpoch());
            }
            seconds.setBitVectors(times.getBitVectors());
            column.setStatsData(ColumnStatisticsData.longStats(seconds));
        }
        return column;
    }

    static ColumnStatisticsObj withTimestamps(ColumnStatisticsObj column) {
        if (column.getStatsData().isSetLongStats() && column.getColType().equalsIgnoreCase("timestamp")) {
            LongColumnStatsData seconds = column.getStatsData().getLongStats();
            TimestampColumnStatsData times = new TimestampColumnStatsData(seconds.getNumNulls(), seconds.getNumDVs());
            if (seconds.isSetLowValue()) {
                times.setLowValue(new Timestamp(seconds.getLowValue()));
            }
            if (seconds.isSetHighValue()) {
                times.setHighValue(new Timestamp(seconds.getHighValue()));
            }
            times.setBitVectors(seconds.getBitVectors());
            column.setStatsData(ColumnStatisticsData.timestampStats(times));
        }
        return column;
    }

    /** Hive 2 sends its sketch of distinct values as text, and does not store it. Later versions would, and fail to read it. */
    static void dropHive2Sketch(ColumnStatisticsObj column) {
        byte[] sketch = bytes(data(column), SKETCH);
        if (sketch.length > 0 && sketch[0] == '{') {
            unset(data(column), SKETCH);
        }
    }

    private static TBase<?, ?> data(ColumnStatisticsObj column) {
        return (TBase<?, ?>) column.getStatsData().getFieldValue();
    }

    private static <F extends TFieldIdEnum> byte[] bytes(TBase<?, F> data, int id) {
        F field = data.fieldForId(id);
        return field != null && data.getFieldValue(field) instanceof byte[] value ? value : new byte[0];
    }

    private static <F extends TFieldIdEnum> void unset(TBase<?, F> data, int id) {
        data.setFieldValue(data.fieldForId(id), null);
    }
}
