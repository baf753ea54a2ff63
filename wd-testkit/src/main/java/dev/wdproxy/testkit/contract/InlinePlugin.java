package dev.wdproxy.testkit.contract;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import java.util.Set;
import java.util.function.Consumer;

/** A plugin made of a name, its ordering constraints and a configure function. */
record InlinePlugin(String name, Set<String> runsBefore, Set<String> runsAfter, Consumer<PluginContext> body)
        implements Plugin {
    @Override
    public void configure(PluginContext context) {
        body.accept(context);
    }
}
