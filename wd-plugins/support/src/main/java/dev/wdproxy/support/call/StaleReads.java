package dev.wdproxy.support.call;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Tables;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Table;

/** Which reads a cache or a replica may answer. A write or a commit must never be based on stale data. */
public final class StaleReads {
    private StaleReads() {}

    /** False for a read that is made for a write or in a transaction, or that asks for the writer's answer. */
    public static boolean areAllowedFor(Call read) {
        return read.servesRead() && !read.isAuthoritative() && !read.inTransaction();
    }

    /** True if a reply has tables, and none is transactional or has a {@code metadata_location}. */
    public static boolean arePlain(List<Table> tables) {
        return !tables.isEmpty() && tables.stream().allMatch(Tables::isPlain);
    }
}
