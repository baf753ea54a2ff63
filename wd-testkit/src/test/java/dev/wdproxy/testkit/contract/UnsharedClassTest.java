package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Test;

/** A plugin that compiles and passes its own tests, and would fail once installed. */
class UnsharedClassTest {
    static final class Faulty implements Plugin {
        @Override
        public void configure(PluginContext context) {
            context.intercept(
                    Stage.SHAPE,
                    (call, chain) -> chain.proceed(
                            call.edit(Table.class, table -> table.setTableType(TableType.EXTERNAL_TABLE.name()))));
        }
    }

    @Test
    void usingHivesJarBeyondItsApi() {
        PluginContract contract = new PluginContract() {
            @Override
            protected Plugin plugin() {
                return new Faulty();
            }
        };

        Trial.assertFails(contract::usesOnlyWhatAnInstalledPluginCanLoad)
                .hasMessageContaining(
                        "UnsharedClassTest$Faulty uses org.apache.hadoop.hive.metastore.TableType, which an installed plugin cannot load");
    }
}
