package com.example;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.testkit.contract.PluginContract;
import org.apache.hadoop.hive.metastore.api.CreateDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.thrift.TBase;
import org.junit.jupiter.api.Nested;

class RecipeContractsTest {
    @Nested
    class OfStampCreator extends PluginContract {
        @Override
        protected Plugin plugin() {
            return new StampCreator();
        }
    }

    @Nested
    class OfRelocate extends PluginContract {
        @Override
        protected Plugin plugin() {
            return new Relocate();
        }

        /** Every generated location is "x". */
        @Override
        protected String configuration() {
            return "relocate: {stored: x, shown: 'alluxio://cache'}";
        }
    }

    @Nested
    class OfRequireDescription extends PluginContract {
        @Override
        protected Plugin plugin() {
            return new RequireDescription();
        }

        @Override
        protected void prepare(TBase<?, ?> struct) {
            if (struct instanceof Database database) {
                database.unsetDescription();
            } else if (struct instanceof CreateDatabaseRequest request) {
                request.unsetDescription();
            }
        }
    }
}
