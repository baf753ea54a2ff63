package dev.wdproxy.plugin.compat.subject;

import org.apache.hadoop.hive.metastore.api.Table;

/** A table's yes-or-no parameters. */
final class TableFlags {
    static final String TRANSACTIONAL = "transactional";

    private TableFlags() {}

    static boolean isOn(Table table, String parameter) {
        return table.isSetParameters()
                && Boolean.parseBoolean(table.getParameters().get(parameter));
    }
}
