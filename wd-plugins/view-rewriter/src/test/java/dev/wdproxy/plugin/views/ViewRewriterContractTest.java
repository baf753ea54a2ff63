package dev.wdproxy.plugin.views;

import dev.wdproxy.plugin.resolver.DatabaseResolver;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TBase;

class ViewRewriterContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new ViewRewriter();
    }

    @Override
    protected List<Plugin> companions() {
        return List.of(new DatabaseResolver());
    }

    @Override
    protected String configuration() {
        return "database-resolution: PREFIXED";
    }

    @Override
    protected String metastoreKeys() {
        return "database-prefix: eu_";
    }

    @Override
    protected void prepare(TBase<?, ?> struct) {
        if (struct instanceof Table table) {
            // One name for calls to change, and one for replies.
            String sql = "SELECT * FROM eu_sales.orders JOIN sales.customers";
            table.setTableType("VIRTUAL_VIEW");
            table.setViewOriginalText(sql);
            table.setViewExpandedText(sql);
        }
    }
}
