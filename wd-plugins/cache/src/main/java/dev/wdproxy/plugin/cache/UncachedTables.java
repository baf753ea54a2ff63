package dev.wdproxy.plugin.cache;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.support.call.StaleReads;
import dev.wdproxy.support.call.WriteTracker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/**
 * The tables that the metastore has lately shown to be unfit for a cache. Knowing them spares their reads a wait and a
 * question. A table that is forgotten is only asked about again.
 */
final class UncachedTables {
    private static final int MOST_REMEMBERED = 20_000;

    private final WriteTracker writes;
    private final Map<Target, Boolean> seen;

    UncachedTables(WriteTracker writes, Duration rememberFor, LongSupplier nanos) {
        this.writes = writes;
        seen = Caffeine.newBuilder()
                .maximumSize(MOST_REMEMBERED)
                .expireAfterWrite(rememberFor)
                .ticker(nanos::getAsLong)
                .executor(Runnable::run)
                .<Target, Boolean>build()
                .asMap();
    }

    boolean contains(Target table) {
        return seen.containsKey(table);
    }

    /** Whether a reply shows a table that may be cached. If not, all that was kept of it before a conversion is void. */
    boolean judge(Call getTable, Reply reply) throws TException {
        List<Table> tables = reply.find(Table.class);
        if (StaleReads.arePlain(tables) && tables.stream().noneMatch(UncachedTables::isDerived)) {
            return true;
        }
        for (Target table : getTable.targets()) {
            // In this order: a read takes its version before it looks here, so it cannot miss both.
            if (seen.put(table, true) == null) {
                writes.invalidate(table);
            }
        }
        return false;
    }

    /** Materialized views and Hive 2's index tables are changed by writes that name only other tables. */
    private static boolean isDerived(Table table) {
        return table.isSetCreationMetadata() || "INDEX_TABLE".equals(table.getTableType());
    }
}
