package dev.wdproxy.plugin.resolver;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;
import java.util.List;

class DatabaseResolverContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new DatabaseResolver();
    }

    @Override
    protected List<Plugin> companions() {
        return List.of();
    }

    @Override
    protected String configuration() {
        return "database-resolution: PREFIXED";
    }

    @Override
    protected String metastoreKeys() {
        return """
                database-prefix: eu_
                mapped-databases: [sales]
                """;
    }
}
