package dev.wdproxy.plugin.metrics;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;

class MetricsContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new Metrics();
    }

    @Override
    protected boolean onlyObserves() {
        return true;
    }
}
