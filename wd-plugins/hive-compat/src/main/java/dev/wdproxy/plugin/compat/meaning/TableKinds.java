package dev.wdproxy.plugin.compat.meaning;

import static dev.wdproxy.support.table.TableParameters.isTransactional;
import static dev.wdproxy.support.table.TableParameters.isTrue;

import org.apache.hadoop.hive.metastore.api.Table;

/** The parameters that say who owns a table's files. */
final class TableKinds {
    static final String EXTERNAL = "EXTERNAL";
    static final String PURGE = "external.table.purge";
    static final String TRANSLATED = "TRANSLATED_TO_EXTERNAL";

    private static final String MANAGED_TABLE = "MANAGED_TABLE";

    private TableKinds() {}

    /** Whether Hive 4 would make it external if it were created so. */
    static boolean isPlainManaged(Table table) {
        return MANAGED_TABLE.equals(table.getTableType()) && !isTrue(table, EXTERNAL) && !isTransactional(table);
    }

    /** Whether Hive 4 made it external, and moves its files when it is renamed. */
    static boolean isTranslated(Table table) {
        return isTrue(table, EXTERNAL) && isTrue(table, TRANSLATED);
    }

    /** Whether Hive 4 still does with its files what earlier releases do with a managed table's. */
    static boolean standsForManaged(Table table) {
        return isTranslated(table) && isTrue(table, PURGE);
    }

    static void makeManaged(Table table) {
        table.setTableType(MANAGED_TABLE);
        table.getParameters().remove(EXTERNAL);
    }

    static void makeExternal(Table table) {
        table.setTableType("EXTERNAL_TABLE");
        table.putToParameters(EXTERNAL, "TRUE");
    }
}
