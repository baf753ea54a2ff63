package dev.wdproxy.plugin.compat;

import dev.wdproxy.plugin.compat.expression.Expressions;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import java.util.Set;

/** Lets a client of any version of Hive use a metastore of any other. */
public final class HiveCompat implements Plugin {
    @Override
    public void configure(PluginContext context) {
        Expressions.register(context);
    }

    /** A replica may run another version than its writer. */
    @Override
    public Set<String> runsAfter() {
        return Set.of("read-replica");
    }
}
