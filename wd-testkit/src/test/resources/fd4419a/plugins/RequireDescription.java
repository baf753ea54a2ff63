package com.example;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.TypedInterceptor;
import org.apache.hadoop.hive.metastore.api.CreateDatabaseRequest;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.thrift.TException;

public final class RequireDescription implements Plugin {
    @Override
    public void configure(PluginContext context) {
        context.intercept(Stage.GUARD, Check.class, "say what the database is for");
    }

    abstract static class Check extends TypedInterceptor<String> {
        @Override
        public void create_database(Database database) throws TException {
            require(database == null ? null : database.getDescription());
            next().create_database(database);
        }

        @Override
        public void create_database_req(CreateDatabaseRequest request) throws TException {
            require(request == null ? null : request.getDescription());
            next().create_database_req(request);
        }

        private void require(String description) throws CallRefusedException {
            if (description == null || description.isBlank()) {
                throw new CallRefusedException(shared());
            }
        }
    }
}
