package dev.wdproxy.testkit.runtime;

import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import java.util.Set;
import java.util.function.Consumer;

/** Plugins made on the spot. */
final class Plugins {
    private Plugins() {}

    static Plugin named(String name, Consumer<PluginContext> configure, String... runsAfter) {
        return new Plugin() {
            @Override
            public void configure(PluginContext context) {
                configure.accept(context);
            }

            @Override
            public String name() {
                return name;
            }

            @Override
            public Set<String> runsAfter() {
                return Set.of(runsAfter);
            }
        };
    }

    static Plugin at(Stage stage, String name, Interceptor interceptor, String... runsAfter) {
        return named(name, context -> context.intercept(stage, interceptor), runsAfter);
    }
}
