package dev.wdproxy.plugin.tables;

import dev.wdproxy.spi.Filter;
import dev.wdproxy.spi.Target;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Which tables of one metastore are visible.
 *
 * @param byDatabase a test of table names, for each database that hides any
 */
record TableRules(Map<String, Predicate<String>> byDatabase) implements Filter<Target> {
    @Override
    public boolean keeps(Target target) {
        Predicate<String> rule = byDatabase.get(target.database());
        return rule == null || target.table() == null || rule.test(target.table());
    }
}
