package dev.wdproxy.runtime.location;

import dev.wdproxy.runtime.location.Judge.Use;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Target;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Judges the locations that one call gives to a table's partitions. The table is read only if one is unusual. */
final class PartitionClaims {
    private final Target name;
    private final Stored stored;
    private final Judge judge;
    private boolean isRead;

    /** Null if it does not own its files. */
    private @Nullable Table table;

    PartitionClaims(Target name, Stored stored, Judge judge) {
        this.name = name;
        this.stored = stored;
        this.judge = judge;
    }

    /** A partition that may exist already can keep a location that it could not get now. */
    void check(Partition partition, boolean mayExist) throws TException {
        for (String location : Layout.locationsOf(partition)) {
            try {
                check(location);
            } catch (CallRefusedException refused) {
                if (!mayExist
                        || !stored.partition(name, partition.getValues())
                                .map(Layout::locationsOf)
                                .orElse(List.of())
                                .contains(location)) {
                    throw refused;
                }
            }
        }
    }

    void check(String location) throws TException {
        if (!isRead && !location.isEmpty() && !judge.isPlainlyFree(Use.CLAIM, location, name)) {
            table = stored.table(name).filter(Layout::ownsFiles).orElse(null);
            isRead = true;
        }
        if (table != null && !Layout.isWithin(location, Layout.location(table.getSd()))) {
            judge.require(Use.CLAIM, location, name);
        }
    }
}
