package com.example;

import dev.wdproxy.spi.Call;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.operation.Action;
import org.apache.hadoop.hive.metastore.api.Table;

public final class StampCreator implements Plugin {
    @Override
    public void configure(PluginContext context) {
        context.intercept(Stage.SHAPE, Action.CREATE_TABLE, (call, chain) -> {
            String user = call.caller().user().orElse("unknown");
            Call stamped = call.edit(Table.class, table -> table.putToParameters("created-by", user));
            return chain.proceed(stamped);
        });
    }
}
