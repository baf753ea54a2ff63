package dev.wdproxy.plugin.access;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;

class AccessControlContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new AccessControl();
    }

    @Override
    protected String metastoreKeys() {
        return """
                access-control-type: READ_AND_WRITE_ON_DATABASE_WHITELIST
                writable-database-white-list: [sales]
                """;
    }
}
