package dev.wdproxy.plugin.aliases;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;

class NameMappingContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new NameMapping();
    }

    @Override
    protected String metastoreKeys() {
        return "database-name-mapping: {sales: revenue}";
    }
}
