package com.example;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;

class WriteFreezeContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new WriteFreeze();
    }

    @Override
    protected String configuration() {
        return "write-freeze: {databases: [sales]}";
    }
}
