package dev.wdproxy.plugin.cache;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;

class CacheContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new CachePlugin();
    }

    @Override
    protected String metastoreKeys() {
        return "cache: {max-age: 1h}";
    }

    /** A generated table has every field, which makes it a materialized view. */
    @Override
    protected void prepare(TBase<?, ?> struct) {
        if (struct instanceof Table table) {
            table.unsetCreationMetadata();
        }
    }
}
