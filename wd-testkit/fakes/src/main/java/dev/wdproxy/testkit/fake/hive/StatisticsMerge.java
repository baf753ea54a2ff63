package dev.wdproxy.testkit.fake.hive;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Decimal;
import org.apache.thrift.TBase;

/** Combines two partitions' statistics of a column: counts add up, bounds widen, and the other measures take the larger. */
final class StatisticsMerge {
    private static final Set<String> COUNTS = Set.of("numNulls", "numTrues", "numFalses");

    private StatisticsMerge() {}

    static ColumnStatisticsObj of(ColumnStatisticsObj first, ColumnStatisticsObj second) {
        ColumnStatisticsObj merged = first.deepCopy();
        if (first.getStatsData().getSetField() != second.getStatsData().getSetField()) {
            return merged;
        }
        Struct into = new Struct((TBase<?, ?>) merged.getStatsData().getFieldValue());
        Struct from = new Struct((TBase<?, ?>) second.getStatsData().getFieldValue());
        for (String field : List.of(
                "numNulls", "numTrues", "numFalses", "lowValue", "highValue", "numDVs", "maxColLen", "avgColLen")) {
            Object mine = into.get(field);
            Object theirs = from.get(field);
            if (theirs != null) {
                into.set(field, mine == null ? theirs : combine(field, mine, theirs));
            }
        }
        return merged;
    }

    private static Object combine(String field, Object a, Object b) {
        if (COUNTS.contains(field)) {
            return (Long) a + (Long) b;
        }
        return (compare(a, b) < 0) == field.equals("lowValue") ? a : b;
    }

    @SuppressWarnings("unchecked") // Both come from the same field of the same struct type.
    private static int compare(Object a, Object b) {
        return a instanceof Decimal decimal
                ? number(decimal).compareTo(number((Decimal) b))
                : ((Comparable<Object>) a).compareTo(b);
    }

    private static BigDecimal number(Decimal decimal) {
        return new BigDecimal(new BigInteger(decimal.getUnscaled()), decimal.getScale());
    }
}
