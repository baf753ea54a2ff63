package dev.wdproxy.plugin.replica;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Chain;
import dev.wdproxy.spi.ProxyException;
import dev.wdproxy.spi.Reply;
import dev.wdproxy.spi.Target;
import dev.wdproxy.support.call.StaleReads;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.get_table_req_args;
import org.apache.thrift.TException;

/**
 * Which tables a replica may be asked about: those with no {@code metadata_location} that are not transactional. Only
 * the writer can say, since a replica may lack a table, or hold what it was before a conversion.
 */
final class PlainTables {
    private static final int MOST_REMEMBERED = 20_000;

    private final long trustNanos;
    private final Map<Key, Long> askedAt = Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Key, Long> eldest) {
            return size() > MOST_REMEMBERED;
        }
    });

    /** A name without a catalog is in the server's default one, which need not be {@code hive}. */
    private record Key(Target table, boolean namesCatalog) {}

    PlainTables(Duration trustFor) {
        trustNanos = trustFor.toNanos();
    }

    /** Whether the writer has said so lately enough. */
    boolean isTrusted(Target table, Call call) {
        Long time = trustNanos == 0 ? null : askedAt.get(new Key(table, call.namesCatalog()));
        return time != null && System.nanoTime() - time < trustNanos;
    }

    /** Whether all that a read names are plain tables. It asks the writer about those that are not trusted. */
    boolean coverAllOf(Call read, Chain chain) throws TException {
        for (Target target : read.targets()) {
            if (target.table() == null || !(isTrusted(target, read) || ask(target, read, chain))) {
                return false;
            }
        }
        return !read.targets().isEmpty();
    }

    private boolean ask(Target table, Call read, Chain chain) throws TException {
        try {
            return isPlain(fetch(read.withArguments(new get_table_req_args(read.tableRequest(table))), chain));
        } catch (ProxyException writerIsOutOfReach) {
            throw writerIsOutOfReach;
        } catch (TException missingOrBeyondThisRequest) {
            return false;
        }
    }

    /** Has the writer answer a read of one table, and remembers what it shows. */
    Reply fetch(Call getTable, Chain chain) throws TException {
        if (trustNanos == 0 || getTable.targets().isEmpty()) {
            return chain.proceed(getTable);
        }
        Key table = new Key(getTable.targets().get(0), getTable.namesCatalog());
        long time = System.nanoTime();
        askedAt.remove(table);
        Reply reply = chain.proceed(getTable);
        if (isPlain(reply)) {
            askedAt.put(table, time);
        }
        return reply;
    }

    static boolean isPlain(Reply getTable) throws TException {
        return StaleReads.arePlain(getTable.find(Table.class));
    }
}
