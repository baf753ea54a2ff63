package dev.wdproxy.plugin.audit;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;

class AuditLogContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new AuditLog();
    }

    @Override
    protected String configuration() {
        return "audit-log: {file: '${home}/audit.log'}";
    }

    @Override
    protected boolean onlyObserves() {
        return true;
    }
}
