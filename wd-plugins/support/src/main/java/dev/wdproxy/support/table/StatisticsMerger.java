package dev.wdproxy.support.table;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Date;
import org.apache.hadoop.hive.metastore.api.Decimal;
import org.apache.hadoop.hive.metastore.api.Timestamp;
import org.apache.thrift.TBase;
import org.apache.thrift.TFieldIdEnum;
import org.jspecify.annotations.Nullable;

/**
 * Merges a column's statistics for two sets of rows. Counts and bounds, from which Hive answers queries, stay exact.
 * Sketches are dropped, and the number of distinct values is the greater of the two, as in Hive without sketches.
 */
public final class StatisticsMerger {
    private StatisticsMerger() {}

    /** A new object with the first one's name and type. Empty if the two hold different kinds of statistics. */
    @SuppressWarnings("unchecked") // The same member of the union holds the same struct type.
    public static Optional<ColumnStatisticsObj> merge(ColumnStatisticsObj one, ColumnStatisticsObj other) {
        if (one.getStatsData().getSetField() != other.getStatsData().getSetField()) {
            return Optional.empty();
        }
        ColumnStatisticsObj merged = one.deepCopy();
        var into = (TBase<?, TFieldIdEnum>) merged.getStatsData().getFieldValue();
        var more = (TBase<?, TFieldIdEnum>) other.getStatsData().getFieldValue();
        for (int id = 1; into.fieldForId(id) != null; id++) {
            TFieldIdEnum field = into.fieldForId(id);
            into.setFieldValue(field, combine(field.getFieldName(), valueOf(into, field), valueOf(more, field)));
        }
        return Optional.of(merged);
    }

    private static @Nullable Object valueOf(TBase<?, TFieldIdEnum> statistics, TFieldIdEnum field) {
        return statistics.isSet(field) ? statistics.getFieldValue(field) : null;
    }

    /** The structs of all column types use the same field names. */
    private static @Nullable Object combine(String field, @Nullable Object one, @Nullable Object other) {
        if (field.equals("bitVectors") || field.equals("histogram")) {
            return null;
        }
        if (one == null || other == null) {
            return one == null ? other : one;
        }
        return switch (field) {
            case "numNulls", "numTrues", "numFalses" -> sum((Long) one, (Long) other);
            case "lowValue" -> compare(one, other) <= 0 ? one : other;
            case "highValue", "numDVs", "maxColLen", "avgColLen" -> compare(one, other) >= 0 ? one : other;
            default -> null;
        };
    }

    /** Trino writes -1 for a count that it does not know. */
    private static long sum(long one, long other) {
        return one < 0 || other < 0 ? -1 : one + other;
    }

    private static int compare(Object one, Object other) {
        return one instanceof Double number
                ? number.compareTo((Double) other)
                : exact(one).compareTo(exact(other));
    }

    private static BigDecimal exact(Object value) {
        if (value instanceof Decimal decimal) {
            return new BigDecimal(new BigInteger(decimal.getUnscaled()), decimal.getScale());
        }
        if (value instanceof Timestamp time) {
            return BigDecimal.valueOf(time.getSecondsSinceEpoch());
        }
        return BigDecimal.valueOf(value instanceof Date date ? date.getDaysSinceEpoch() : (Long) value);
    }
}
