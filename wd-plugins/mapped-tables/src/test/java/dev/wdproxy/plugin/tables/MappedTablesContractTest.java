package dev.wdproxy.plugin.tables;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;

class MappedTablesContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new MappedTables();
    }

    @Override
    protected String metastoreKeys() {
        return "mapped-tables: [{database: sales, mapped-tables: [customers]}]";
    }
}
