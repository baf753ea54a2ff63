package dev.wdproxy.testkit;

import dev.wdproxy.spi.Interceptor;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.NullMarked;

/** Plugins that a test makes on the spot. */
@NullMarked
public final class Plugins {
    private Plugins() {}

    /** A plugin that does this to be configured. */
    public static Plugin named(String name, Consumer<PluginContext> configure, String... runsAfter) {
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

    /** A plugin with one interceptor, for every operation. */
    public static Plugin at(Stage stage, String name, Interceptor interceptor, String... runsAfter) {
        return named(name, context -> context.intercept(stage, interceptor), runsAfter);
    }
}
