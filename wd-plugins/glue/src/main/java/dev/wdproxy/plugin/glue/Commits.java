package dev.wdproxy.plugin.glue;

import dev.wdproxy.spi.connect.AlterCondition;
import dev.wdproxy.support.table.TableParameters;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Whether an alter still rests on what the table is now. */
final class Commits {
    static final String LOCATION = TableParameters.METADATA_LOCATION;
    private static final String PREVIOUS_LOCATION = "previous_metadata_location";

    private Commits() {}

    /**
     * Returns whether anything was checked, so that the update must be tied to this version of the table.
     *
     * @throws MetaException if another commit came first
     */
    static boolean check(Table current, Table next, Map<String, String> context) throws MetaException {
        String key = context.get(AlterCondition.KEY);
        String expected = context.get(AlterCondition.VALUE);
        if (key != null && expected != null) {
            if (!next.getParameters().containsKey(key)) {
                throw new MetaException("New value for expected key " + key + " is not set");
            }
            require(current, key, expected);
            if (key.equals(LOCATION)) {
                return true;
            }
        }
        // A client that relies on a lock states no condition, but names the base of its commit.
        String location = current.getParameters().get(LOCATION);
        String base = next.getParameters().get(PREVIOUS_LOCATION);
        // The lock keeps nobody from putting a plain table in this one's place.
        boolean hasBase =
                location != null || (next.getParameters().containsKey(LOCATION) && ToGlue.blankToNull(base) != null);
        if (hasBase && !Objects.equals(location, next.getParameters().get(LOCATION))) {
            require(current, LOCATION, base);
        }
        return hasBase || (key != null && expected != null);
    }

    /** Iceberg tells a lost race from an unknown outcome by how this message begins. */
    private static void require(Table current, String key, @Nullable String expected) throws MetaException {
        String actual = current.getParameters().get(key);
        if (!Objects.equals(actual, expected)) {
            throw new MetaException("The table has been modified. The parameter value for key '" + key + "' is '"
                    + actual + "'. The expected value was '" + expected + "'");
        }
    }
}
