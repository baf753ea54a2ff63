package dev.wdproxy.runtime.config;

import dev.wdproxy.spi.Metastore;
import dev.wdproxy.spi.naming.Names;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A database that a plugin's rule restricts, and that one of these metastores should have. */
public record ExpectedDatabase(String plugin, String location, String key, List<Metastore> metastores, String name) {
    /** Whether none of the metastores has it. False if the databases of one are unknown. */
    public boolean isMissingFrom(Map<Metastore, Set<String>> databases) {
        return !metastores.isEmpty()
                && metastores.stream()
                        .allMatch(metastore ->
                                !databases.getOrDefault(metastore, Set.of(name)).contains(name));
    }

    public String complaint() {
        return key + " restricts the database " + Names.quoted(name) + ", which does not exist on "
                + metastores.stream()
                        .map(metastore -> Names.quoted(metastore.name()))
                        .collect(Collectors.joining(" or "));
    }
}
