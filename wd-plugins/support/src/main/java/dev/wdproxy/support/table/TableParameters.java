package dev.wdproxy.support.table;

import org.apache.hadoop.hive.metastore.api.Table;

/** Reads a table's parameters as Hive does. */
public final class TableParameters {
    /** The file with the current state of an Iceberg table or view. */
    public static final String METADATA_LOCATION = "metadata_location";

    private TableParameters() {}

    /** True if the parameter is {@code true}, in any case. The key must match exactly. */
    public static boolean isTrue(Table table, String key) {
        return table.isSetParameters()
                && Boolean.parseBoolean(table.getParameters().get(key));
    }

    /** True for an ACID or insert-only table. A metastore accepts this key in any case, so the case is ignored. */
    public static boolean isTransactional(Table table) {
        return table.isSetParameters()
                && table.getParameters().entrySet().stream()
                        .anyMatch(parameter -> parameter.getKey().equalsIgnoreCase("transactional")
                                && Boolean.parseBoolean(parameter.getValue()));
    }
}
