package com.example;

import dev.wdproxy.spi.CallRefusedException;
import dev.wdproxy.spi.Plugin;
import dev.wdproxy.spi.PluginContext;
import dev.wdproxy.spi.Stage;
import dev.wdproxy.spi.naming.NamePattern;
import java.util.List;
import java.util.function.Predicate;

public final class WriteFreeze implements Plugin {
    public record Config(List<NamePattern> databases) {}

    @Override
    public void configure(PluginContext context) {
        context.config("write-freeze", Config.class).ifPresent(config -> {
            Predicate<String> frozen = NamePattern.anyOf(config.databases());
            context.intercept(Stage.GUARD, (call, chain) -> {
                if (call.targets().stream().anyMatch(t -> t.isWritten() && frozen.test(t.database()))) {
                    throw new CallRefusedException("the database is frozen");
                }
                if (call.writesUnnamed()) {
                    throw new CallRefusedException("it might change a frozen database");
                }
                return chain.proceed(call);
            });
        });
    }
}
