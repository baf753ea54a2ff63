package dev.wdproxy.distribution.benchmark;

import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;

/** A plugin that passes every call on. Each copy has a class loader, and so a class, of its own, as real plugins do. */
public final class PassThrough implements Plugin {
    static final String FIRST_CALL = " has its first call";

    private boolean called;

    /** The name of its folder. */
    @Override
    public String name() {
        return getClass().getClassLoader().getName();
    }

    @Override
    public void configure(PluginContext context) {
        context.intercept(Stage.GUARD, (call, chain) -> {
            if (!called) {
                // The benchmark looks for this line, so as not to measure a plugin that no call passes.
                called = true;
                System.out.println(name() + FIRST_CALL);
            }
            return chain.proceed(call);
        });
    }
}
