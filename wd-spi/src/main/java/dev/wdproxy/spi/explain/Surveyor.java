package dev.wdproxy.spi.explain;

import dev.wdproxy.spi.Metastore;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Checks a plugin's rules against the databases that exist, for {@code wd check --connect}. Plugins implement it, and
 * it runs under the same rules as an {@link Explainer}. Report a mistake that would stop wd from starting with
 * {@link dev.wdproxy.spi.config.Settings#reject}.
 */
@FunctionalInterface
public interface Surveyor {
    /**
     * Checks the rules.
     *
     * @param databases for each metastore that answered, its databases in the default catalog, by the metastore's own
     *     canonical names
     */
    List<Finding> survey(Map<Metastore, Set<String>> databases);
}
