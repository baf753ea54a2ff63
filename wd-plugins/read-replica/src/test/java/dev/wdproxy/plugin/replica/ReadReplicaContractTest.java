package dev.wdproxy.plugin.replica;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;

class ReadReplicaContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new ReadReplica();
    }

    @Override
    protected String metastoreKeys() {
        return "read-only-remote-meta-store-uris: ${second}";
    }
}
