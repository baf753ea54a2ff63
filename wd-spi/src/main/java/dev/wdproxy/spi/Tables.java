package dev.wdproxy.spi;

import org.apache.hadoop.hive.metastore.api.Table;

/** What plugins must agree on about tables. Safe on any thread; it takes no null and throws nothing. */
public final class Tables {
    private Tables() {}

    /**
     * Whether a table has no {@code metadata_location} and is not transactional. Commits rest on what is read of any
     * other, so that must never come from a cache or a replica.
     */
    public static boolean isPlain(Table table) {
        return !table.isSetParameters()
                || table.getParameters().entrySet().stream()
                        .noneMatch(parameter -> parameter.getKey().equalsIgnoreCase("metadata_location")
                                || (parameter.getKey().equalsIgnoreCase("transactional")
                                        && Boolean.parseBoolean(parameter.getValue())));
    }
}
