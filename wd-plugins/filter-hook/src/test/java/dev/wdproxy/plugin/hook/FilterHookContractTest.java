package dev.wdproxy.plugin.hook;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.DefaultMetaStoreFilterHookImpl;
import org.apache.hadoop.hive.metastore.api.Table;

class FilterHookContractTest extends PluginContract {
    @Override
    protected Plugin plugin() {
        return new FilterHook();
    }

    @Override
    protected String metastoreKeys() {
        return "hive-metastore-filter-hook: " + Hook.class.getName();
    }

    /** Changes every table, and hides the bystander's from listings. */
    public static class Hook extends DefaultMetaStoreFilterHookImpl {
        public Hook(Configuration conf) {
            super(conf);
        }

        @Override
        public Table filterTable(Table table) {
            table.putToParameters("filtered", "true");
            return table;
        }

        @Override
        public List<Table> filterTables(List<Table> tables) {
            return tables.stream().map(this::filterTable).toList();
        }

        @Override
        public List<String> filterTableNames(String database, List<String> names) {
            return database.equals("sales") ? names : List.of();
        }
    }
}
