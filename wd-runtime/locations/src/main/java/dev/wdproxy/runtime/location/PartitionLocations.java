package dev.wdproxy.runtime.location;

import dev.wdproxy.runtime.location.FolderAuthorizer.Use;
import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Target;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * Checks the locations that one call gives to a table's partitions. Reads the table only if the fast path cannot
 * decide.
 */
final class PartitionLocations {
    private final Target name;
    private final CurrentMetadata current;
    private final FolderAuthorizer authorizer;
    private boolean isTableRead;

    /** Null until the table is read, and if it does not own its files. */
    private @Nullable Table table;

    PartitionLocations(Target name, CurrentMetadata current, FolderAuthorizer authorizer) {
        this.name = name;
        this.current = current;
        this.authorizer = authorizer;
    }

    /**
     * Checks a partition's locations. An existing partition may keep a location that would be refused for a new one.
     */
    void check(Partition partition, boolean mayExist) throws TException {
        for (String location : Layout.locationsOf(partition)) {
            try {
                check(location);
            } catch (CallRefusedException refused) {
                if (!mayExist
                        || !current.partition(name, partition.getValues())
                                .map(Layout::locationsOf)
                                .orElse(List.of())
                                .contains(location)) {
                    throw refused;
                }
            }
        }
    }

    void check(String location) throws TException {
        if (!isTableRead && !location.isEmpty() && !authorizer.isKnownAllowed(Use.CLAIM, location, name)) {
            table = current.table(name).filter(Layout::ownsFiles).orElse(null);
            isTableRead = true;
        }
        if (table != null && !Layout.isWithin(location, Layout.location(table.getSd()))) {
            authorizer.require(Use.CLAIM, location, name);
        }
    }
}
