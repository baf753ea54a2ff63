package dev.wdproxy.spi;

import java.util.List;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** Helpers that let all plugins treat tables the same way. They are safe to use on any thread, and do not throw. */
public final class Tables {
    private Tables() {}

    /**
     * Builds a request for a table's definition, with the capability that Hive requires for insert-only tables. Within
     * a call, use {@link Call#tableRequest} instead.
     *
     * @param catalog null for the metastore's default catalog
     */
    public static GetTableRequest request(@Nullable String catalog, String database, String table) {
        GetTableRequest request = new GetTableRequest(database, table);
        request.setCatName(catalog);
        request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
        return request;
    }

    /**
     * True if a table has no {@code metadata_location} and is not transactional. Commits to other tables depend on
     * reading their latest state, so never serve those from a cache or a replica.
     */
    public static boolean isPlain(Table table) {
        return !table.isSetParameters()
                || table.getParameters().entrySet().stream()
                        .noneMatch(parameter -> parameter.getKey().equalsIgnoreCase("metadata_location")
                                || (parameter.getKey().equalsIgnoreCase("transactional")
                                        && Boolean.parseBoolean(parameter.getValue())));
    }
}
